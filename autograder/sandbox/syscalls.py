"""The system calls that student code may make. They close what Landlock leaves open."""

import errno
import fcntl
import mmap
import os
import socket
import termios

from seccompy import Action, ArgCmp, CmpOp, Filter
from seccompy.syscalls import syscall_nr

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close
    close_range dup dup2 dup3 pipe pipe2 sendfile copy_file_range splice fsync fdatasync
    ftruncate flock fadvise64 creat stat fstat lstat newfstatat statx statfs fstatfs access
    faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir umask mkdir
    mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat
    munmap mremap mprotect madvise msync brk membarrier get_mempolicy
    fork vfork execve execveat exit exit_group wait4 waitid arch_prctl set_tid_address
    set_robust_list rseq futex restart_syscall sched_yield sched_getaffinity sched_getparam
    sched_getscheduler sched_get_priority_max sched_get_priority_min getcpu getpriority
    getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getresuid
    getresgid getgroups getrlimit setrlimit getrusage times uname sysinfo getrandom
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait
    sigaltstack pause alarm getitimer setitimer nanosleep clock_nanosleep clock_gettime
    clock_getres gettimeofday time poll ppoll select pselect6 epoll_create epoll_create1
    epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd eventfd2
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt
"""
# Landlock does not cover these. They report success and do nothing, so `shutil.copy2` works.
_IGNORED = "fchmod chown fchown lchown fchownat utime utimes utimensat futimesat"
_IGNORED_IN_FORKS = "chmod fchmodat fchmodat2"
_TO_CONFINE = "setsid capset landlock_restrict_self seccomp"
_NO_ATTRIBUTES = "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr"
# The C library falls back on the older calls, whose arguments a filter can see.
_ABSENT = "clone3 openat2"
_SIGNALS = "kill tkill tgkill"

_NAMESPACE_FLAGS = 0x7E020000
_SOCKET_TYPE_BITS = 0xF
_F_SETOWN_EX = 15
_PR_SET_NAME, _PR_GET_NAME = 15, 16
PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS = 1, 38
_OPTIONS_TO_CONFINE = (PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS)
_IOCTLS = ("TCGETS", "TIOCGWINSZ", "FIONBIO", "FIONREAD", "FIOCLEX", "FIONCLEX")


def fork_filter(*, signals_are_scoped: bool) -> Filter:
    """Takes away again what only the outlet needs: to confine a fork, end it and clear up."""
    rules = Filter(Action.ALLOW)
    for name in _native(f"{_TO_CONFINE} {'' if signals_are_scoped else _SIGNALS}"):
        rules.errno(name, errno.EPERM)
    for name in _native(_IGNORED_IN_FORKS):
        rules.errno(name, 0)
    for option in _OPTIONS_TO_CONFINE:
        rules.errno("prctl", errno.EPERM, args=[_int(0, option)])
    return rules


def outlet_filter() -> Filter:
    """Any call that is not named here fails, `socket`, `setpgid` and `ptrace` among them.

    Forks inherit it, since the kernel takes a millisecond to compile a filter of this length.
    """
    rules = Filter(Action.ERRNO | errno.EPERM)
    for name in _native(f"{_ALLOWED} {_SIGNALS} {_TO_CONFINE} {_IGNORED_IN_FORKS}"):
        rules.allow(name)
    for names, code in ((_IGNORED, 0), (_NO_ATTRIBUTES, errno.ENOTSUP), (_ABSENT, errno.ENOSYS)):
        for name in _native(names):
            rules.errno(name, code)

    rules.allow("clone", args=[_bits(0, _NAMESPACE_FLAGS, 0)])
    # Shared memory with no file behind it can be held without showing in any process's size.
    nameless = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS
    rules.errno("mmap", errno.EPERM, args=[_bits(3, nameless, nameless)])
    rules.allow("mmap")
    rules.allow("prlimit64", args={0: 0})
    # asyncio needs a pair. A datagram pair could also send to any named socket.
    rules.allow("socketpair", args=[_int(0, socket.AF_UNIX), _bits(1, _SOCKET_TYPE_BITS, 1)])
    for option in (_PR_SET_NAME, _PR_GET_NAME, *_OPTIONS_TO_CONFINE):
        rules.allow("prctl", args=[_int(0, option)])
    for request in _IOCTLS:
        rules.allow("ioctl", args=[_int(1, getattr(termios, request))])
    rules.errno("ioctl", errno.ENOTTY)
    # The first two aim signals at another process; a lease stalls whoever opens the file next.
    for command in (fcntl.F_SETOWN, _F_SETOWN_EX, fcntl.F_SETLEASE):
        rules.errno("fcntl", errno.EPERM, args=[_int(1, command)])
    rules.allow("fcntl")
    # Before Linux 6.2, Landlock lets a read-only open truncate the file.
    for name, flags in (("open", 1), ("openat", 2)):
        if _native(name):
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                truncates = _bits(flags, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC)
                rules.errno(name, errno.EACCES, args=[truncates])
            rules.allow(name)
    return rules


def _native(names: str) -> list[str]:
    """The calls that this processor has: Arm lacks the oldest ones."""
    present = []
    for name in names.split():
        try:
            syscall_nr(name)
        except ValueError:
            continue
        present.append(name)
    return present


def _bits(index: int, mask: int, value: int) -> ArgCmp:
    return ArgCmp(index, CmpOp.MASKED_EQ, value, mask)


def _int(index: int, value: int) -> ArgCmp:
    # The kernel ignores the upper half of an `int` argument, so the filter must too.
    return _bits(index, 0xFFFFFFFF, value)
