"""A port of the exercise as people write them: a script, other names, and two faults for `verify` to find."""

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def cost(theta, X, y):
    h = sigmoid(X @ theta)
    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))


def gradient(theta, X, y):
    return X.T @ (sigmoid(X @ theta) - y) / len(y)


def cost_reg(theta, X, y, lam):
    return cost(theta, X, y) + lam / (2 * len(y)) * np.sum(theta[2:] ** 2)


def gradient_reg(theta, X, y, lam):
    return gradient(theta, X, y) + lam / len(y) * np.r_[0, theta[1:]]


def predict(theta, X):
    return sigmoid(X @ theta) > 0.5


data = np.loadtxt("data/admissions.txt", delimiter=",")
X, y = np.c_[np.ones(len(data)), data[:, :2]], data[:, 2]
print("Cost at zero:", cost(np.zeros(3), X, y))
