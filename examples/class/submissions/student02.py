import numpy as np
from scipy.special import expit


def sigmoid(z):
    return expit(z)


def cost_function(theta, X, y):
    h = sigmoid(X @ theta)
    J = -(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / len(y)
    return J, X.T @ (h - y) / len(y)


def predict(theta, X):
    return (sigmoid(X @ theta) >= 0.5).astype(int)


def feature_normalize(X):
    mu = X.mean(axis=0)
    sigma = np.sqrt(((X - mu) ** 2).sum(axis=0) / (len(X) - 1))
    return (X - mu) / sigma, mu, sigma
