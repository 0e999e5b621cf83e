"""Instances in worker processes.

    host:    sandbox, proxies ─ connection ─ lending ──┐
                                    │                  ├ messages, buffers ─ channel
    worker:  service ────────────── │ ───── borrowing ─┘
                └ confinement ─ launcher, which forks each worker and ends it

A worker runs an ordinary `Sandbox`, so the limits are those of the runtime. The host assumes that a worker may have
been taken over, and believes nothing that it has not checked.
"""
