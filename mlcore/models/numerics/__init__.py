"""What keeps a logistic fit right on awkward data, and quick on large tables.

Needed for a right answer
    fitting              follows a solver, and decides when and why it stops
    steps                the rows of its log
    conditioning         better columns for Newton's method, and which terms are collinear
    separation           proves that no finite weights are best
    covariance           of the best weights

Shortcuts for large tables, each built on the one before
    blocks               the same sums, a block of rows at a time
    single_precision     the Hessian to six digits
    conjugate_gradients  Newton's step without a new Hessian

A fit with class weights takes only the first.

For six or more classes
    many_classes         the Hessian in one product, and a quick step where it is nearly singular
"""
