"""The three classifiers. Read the files of each in this order.

k-nearest neighbours
    knn              the algorithm: distance, rank, vote
    k_sweep          the accuracy of every k, from one search
    knn_checks       the checks on its settings
    knn_explanation  the steps of one prediction
    unit_ball        the outline of the points at distance 1
    fast/ holds shortcuts that give the same answers.

Logistic regression
    logistic_algorithm  the formulas, Newton's method and gradient descent
    logistic            the model, with `log_odds` for new rows and `messages` for its reports
    inference           tests and intervals for the weights
    numerics/ keeps a fit right on awkward data, and quick on large tables.

A neural network
    net             the forward pass, backpropagation and Adam
    neural_network  the model

All use base, inputs and batches. decision_map draws these, or any other classifier.
"""
