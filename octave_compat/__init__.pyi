from .datafiles import load as load
from .errors import OctaveCompatError as OctaveCompatError
from .grading.handout.checking import check as check
from .logistic.activation import sigmoid as sigmoid
from .logistic.activation import sigmoidGradient as sigmoidGradient
from .logistic.features import featureNormalize as featureNormalize
from .logistic.features import mapFeature as mapFeature
from .logistic.linear import normalEqn as normalEqn
from .logistic.model import costFunction as costFunction
from .logistic.model import costFunctionReg as costFunctionReg
from .logistic.model import predict as predict
from .logistic.plots import plotData as plotData
from .logistic.plots import plotDecisionBoundary as plotDecisionBoundary
from .optimize.descent import gradientDescent as gradientDescent
from .optimize.gradient_check import checkGradient as checkGradient
from .optimize.options import optimget as optimget
from .optimize.options import optimoptions as optimoptions
from .optimize.options import optimset as optimset
from .optimize.result import ConvergenceWarning as ConvergenceWarning
from .optimize.unconstrained import fminunc as fminunc

__version__: str
from .verification.api import assert_equivalent as assert_equivalent
from .verification.api import verify as verify
