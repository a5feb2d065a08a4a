from .driver import OctaveProcess as OctaveProcess
from .program import MFunction as MFunction
from .program import Program as Program
from .session import Session as Session
from .session import shared_session as shared_session
