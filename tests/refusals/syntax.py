async def fetch():  # error: async code is not supported
    pass


try:  # error: except* is not supported
    pass
except* ValueError:
    pass


class Meta(type):  # error: this base is not offered
    pass


class Made(metaclass=Meta):  # error: a metaclass is not offered
    pass


print(fetch.__globals__)  # error: the attribute __globals__ is not offered
print(Made().__dict__)  # error: the attribute __dict__ is not offered
