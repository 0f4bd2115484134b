"""Topic modelling (LDA, by collapsed Gibbs sampling) on Apache Spark."""
