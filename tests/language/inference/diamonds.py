"""Bases that share an ancestor, and fields that hide an attribute of the class."""


class Unit:
    speed = None

    def __init__(self, health):
        self.health, self.speed = health, 1.5

    def describe(self):
        return ["unit"]


class Armoured(Unit):
    def describe(self):
        self.armour = 2
        return ["armoured", *super().describe()]


class Angry(Unit):
    rage = "calm"

    def describe(self):
        self.rage = 0.5
        return ["angry", *super().describe()]


class Knight(Armoured, Angry):
    pass


class Scout(Angry, Armoured):
    def __init__(self, health):
        print(self.speed, self.rage)
        self.speed = health


for unit in (Knight(3), Scout(4), Angry(5)):
    print(unit.rage, unit.describe(), unit.rage, unit.speed, type(unit).speed, isinstance(unit, Armoured))
