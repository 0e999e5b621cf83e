class Positive:
    def __set_name__(self, owner, name):
        self.name = "_" + name

    def __get__(self, instance, owner):
        return self if instance is None else getattr(instance, self.name)

    def __set__(self, instance, value):
        if value <= 0:
            raise ValueError(self.name)
        setattr(instance, self.name, value)


class Account:
    __slots__ = ("_balance", "owner")
    balance = Positive()


class Proxy:
    def __init__(self, target):
        object.__setattr__(self, "target", target)

    def __getattr__(self, name):
        return getattr(self.target, name)

    def __setattr__(self, name, value):
        print("set", name)
        setattr(self.target, name, value)

    def __delattr__(self, name):
        delattr(self.target, name)


class Unusual:
    __call__ = staticmethod(lambda: "static")
    __len__ = classmethod(lambda cls: 3)
    __getitem__ = "abc".__getitem__

    @property
    def fragile(self):
        raise AttributeError("inner")

    def __getattr__(self, name):
        return name.upper()


class Forwarding:
    __contains__ = Proxy([1]).__getattr__
    __len__ = staticmethod(lambda: 2)


print("count" in Forwarding(), len(Forwarding()))
account = Account()
proxy = Proxy(account)
proxy.balance = 5
proxy.balance += 1
proxy.owner = "me"
del proxy.owner
print(proxy.balance, Account.balance.name, hasattr(proxy, "owner"), getattr(account, "owner", None))
print(Unusual()(), len(Unusual()), Unusual()[1], Unusual().fragile, Proxy([3, 1]).index(1))
for name, value in (("balance", 0), ("other", 1)):
    try:
        setattr(account, name, value)
    except (ValueError, AttributeError) as error:
        print(type(error).__name__, error)


class Record(dict):
    __getattr__ = dict.get
    __setattr__ = dict.__setitem__


record = Record(a=1)
record.b = record.a + 1
print(record, record.absent)


class Unbound:
    __len__ = len
    __getitem__ = abs


try:
    len(Unbound())
except TypeError as error:
    print(error, Unbound()[-2])
