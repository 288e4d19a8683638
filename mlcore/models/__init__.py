"""The two classifiers. Read the files of each in this order.

k-nearest neighbours
    knn           the algorithm: distance, rank, vote
    k_sweep       the accuracy of every k, from one search
    knn_checks, knn_explanation and unit_ball hold its refusals, its steps and its outline.
    fast/ holds shortcuts that give the same answers.

Logistic regression
    logistic      the model
    log_odds      from weights to scores and probabilities
    loss          what a fit minimises, with `likelihood` for each sample's part
    solvers       Newton's method and gradient descent, logged as `steps`
    polynomial    curved boundaries, from products of features
    inference     tests and intervals for the weights
    numerics/ keeps a fit right and quick on awkward or large data.

Both use base, inputs and batches. decision_map draws these, or any other classifier.
"""
