"""MkDocs hooks, which let the same pages be read in a checkout and on the site."""

import re
from pathlib import Path

import griffe
from mkdocs.structure.files import File

ROOT = Path(__file__).parent.parent
TOP_PAGES = {"README.md": "index.md", "CONTRIBUTING.md": "contributing.md"}
LINK = re.compile(r"\[([^\[\]]*)\]\((?!https?:)([^)#\s]+)(#[^)]*)?\)")
SHARED_ENTRY = re.compile(r"^(\w+(?:, \w+)+)((?: : .*)?(?:\n    .*)+)", re.MULTILINE)


class LazyNames(griffe.Extension):
    """Treat what a package's ``__init__.pyi`` imports as its public names, as lazy_loader does."""

    def on_module_members(self, *, mod, **_):
        if mod.filepath.suffix == ".pyi":
            for member in mod.members.values():
                member.public = True


class FullDocstrings(griffe.Extension):
    """Show what a docstring leaves to its base, and each of ``a, b`` with its own default."""

    def on_class(self, *, cls, **_):
        for name, member in cls.members.items():
            if not member.is_alias and member.docstring is None:
                inherited = (base.members[name] for base in cls.mro() if name in base.members)
                member.docstring = next((m.docstring for m in inherited if m.docstring), None)

    def on_instance(self, *, obj, **_):
        def apart(entry):
            return "\n".join(name + entry[2] for name in entry[1].split(", "))

        if obj.docstring:
            obj.docstring.value = SHARED_ENTRY.sub(apart, obj.docstring.value)


def on_files(files, config):
    """Add the pages that lie beside docs/."""
    for name, page in TOP_PAGES.items():
        text = (ROOT / name).read_text(encoding="utf-8")
        files.append(File.generated(config, page, content=text))
    return files


def on_page_markdown(markdown, page, config, files):
    """Point links at the site's pages. A link to source code, which it lacks, becomes text."""
    name = page.file.src_uri
    folder = ROOT if name in TOP_PAGES.values() else (ROOT / "docs" / name).parent

    def relink(link):
        target = (folder / link[2]).resolve()
        if not target.exists():
            return link[0]  # MkDocs reports it.
        path = target.relative_to(ROOT.resolve()).as_posix()
        if path not in TOP_PAGES and not path.startswith("docs/"):
            return link[1]
        address = "../" * name.count("/") + TOP_PAGES.get(path, path.removeprefix("docs/"))
        return f"[{link[1]}]({address}{link[3] or ''})"

    return LINK.sub(relink, markdown)


def on_page_content(html, page, config, files):
    """Favour the guides in a search, and drop the backslash of a ``|`` in a table's code."""
    if "doc-object" in html or html.startswith("<!-- Written by"):
        page.meta["search"] = {"boost": 0.02}
    return re.sub(r"<td\b.*?</td>", lambda cell: cell[0].replace(r"\|", "|"), html)
