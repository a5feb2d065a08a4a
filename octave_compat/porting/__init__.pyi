from .api import port as port
from .checker import Checker as Checker
from .report import PortReport as PortReport
from .report import Result as Result
