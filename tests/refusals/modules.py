# ruff: noqa: F401, I001
import math
import os  # error: the module 'os' is not available
from . import sibling  # error: the module '.' is not available
from collections import Countre  # error: collections.Countre is not available
from abc import abstractmethod  # error: abc.abstractmethod cannot be used as a value

math.pi = 3  # error: math.pi cannot be changed
print(math.tua)  # error: math.tua is not available
decorate = abstractmethod
