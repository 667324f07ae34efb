# Python runs this at start. An editable install in an interpreter outside the copy, such as conda's or the system's,
# names the real tree, so its paths are led into the copy here.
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


_lead_into_copy()

# The interpreter may have a module of this name too, which this one hid.
_this = sys.modules.pop(__name__)
try:
    import sitecustomize
except ImportError:
    sys.modules[__name__] = _this
