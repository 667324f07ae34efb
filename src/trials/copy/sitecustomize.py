# Python runs this at start. An editable install in an interpreter outside the copy, such as conda's or the system's,
# names the real tree, so its paths are led into the copy here.
import atexit
import os
import sys


def _lead_into_copy():
    tree, copy = os.environ["GRAVITAS_REAL_TREE"], os.environ["GRAVITAS_COPY"]
    here = os.path.dirname(__file__)

    def moved(path):
        real = os.path.join(os.path.realpath(path), "")
        is_in_tree = real.startswith(os.path.join(tree, "")) and not real.startswith(os.path.dirname(here))
        return os.path.normpath(copy + real[len(tree) :]) if is_in_tree else path

    sys.path[:] = [moved(path) for path in sys.path if path != here]
    for name, module in list(sys.modules.items()):
        # The import hooks of setuptools, and of Hatch and PDM, keep tables of their own.
        if name.startswith("__editable__"):
            table = getattr(module, "MAPPING", {})
        elif name == "editables.redirector":
            table = getattr(module.RedirectingFinder, "_redirections", {})
        else:
            continue
        table.update({package: moved(path) for package, path in table.items()})


def _list_modules(listing=os.path.join(os.path.dirname(__file__), "loaded"), write_to=open):
    """A package that is installed, and not as editable, is loaded in place of the copy's source."""
    try:
        files = [vars(module).get("__file__") for module in list(sys.modules.values()) if type(module) is type(sys)]
        with write_to(listing, "a", encoding="utf-8", errors="replace") as out:
            out.write("".join(file + "\n" for file in files if isinstance(file, str)))
    except OSError:
        pass


_lead_into_copy()
atexit.register(_list_modules)

# The interpreter may have a module of this name too, which this one hid.
_this = sys.modules.pop(__name__)
try:
    import sitecustomize
except ImportError:
    sys.modules[__name__] = _this
