"""The two classifiers. Read the files of each in this order.

k-nearest neighbours
    knn           the algorithm: distance, rank, vote
    k_sweep       the accuracy of every k, from one search
    knn_checks, knn_explanation and unit_ball hold its refusals, its steps and its outline.
    fast/ holds shortcuts that give the same answers.

Logistic regression
    logistic_algorithm  the algorithm: sigmoid, loss, gradient, Newton's step
    logistic      the model around it, with `log_odds` for new rows and `messages` for its words
    polynomial    curved boundaries, from products of features
    inference     tests and intervals for the weights
    numerics/ keeps a fit right and quick on awkward or large data.

Both use base, inputs and batches. decision_map draws these, or any other classifier.
"""
