async def fetch():  # error: async code is not supported
    pass


class Meta(type):  # error: this base is not offered
    pass


class Made(metaclass=Meta):  # error: a metaclass is not offered
    pass


print(fetch.__globals__)  # error: the attribute __globals__ is not offered
Made().__dict__ = {}  # error: the attribute __dict__ is not offered
