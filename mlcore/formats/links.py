"""A scene as the query string of a link. docs/formats.md describes the format.

A link that the playground writes opens with `v` and closes with `end`, so a cut anywhere shows.
It spells out every setting in use, so a new default cannot change what it means.
"""

import difflib
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

from mlcore import words
from mlcore.data.generators import GENERATORS
from mlcore.data.samples import Samples
from mlcore.errors import InputError, quoted
from mlcore.families import check_parts, family_named, pages
from mlcore.families.switching import opening
from mlcore.formats import packing
from mlcore.formats.migrations import migrated
from mlcore.limits import MAX_LINK_LENGTH
from mlcore.scene.changes import with_data
from mlcore.scene.scene import FEWEST_MODELS, MOST_MODELS, TABLES, Scene
from mlcore.scene.settings import refusal
from mlcore.scene.sources import checked, is_table
from mlcore.scene.spec import ModelSpec

VERSION = 2  # It adds whole tables. A scene without one is still written in format 1.
ORIGIN_ALLOWANCE = 300  # Characters left for the host, the path and what chat apps add.
PRIVATE = "data=upload"  # The whole address of a scene whose table stays in its tab.
_LISTS = {"features", "axes", "log", "query", "view", "tuned", "hide"}
_NOT_OURS = re.compile(  # What chat apps, mailers and hosts add.
    r"(utm|mc|mkt|li|pk|mtm|ref|)_.*|\w*clid|.braid|igsh(id)?|mibextid|trk|authuser|usp|si|ref"
    r"|source|from|openexternalbrowser|embed(_options)?"
)


class LinkError(InputError):
    """A link that cannot be opened as it stands. `rest` is the scene without its wrong parts."""

    def __init__(self, message: str, rest: Scene | None = None) -> None:
        super().__init__(message)
        self.rest = rest


def write_link(scene: Scene) -> str:
    """The query string. Samples that are private or too many appear as a fingerprint, `kept`."""
    base = _base(scene.page, scene.data, scene.samples).settings
    settings = scene.settings
    spelled = ["data", *_in_use(scene)]
    names = spelled + [
        name
        for name, value in settings.items()
        if name not in {*spelled, "samples"} and value != base[name]
    ]
    pairs = (f"{name}={_write(name, settings[name])}" for name in names)
    head = "&".join([f"v={version_of(scene)}", *pairs])
    if scene.samples is None:
        return f"{head}&end=1"
    if not is_private(scene) and scene.samples.nbytes < 200 * MAX_LINK_LENGTH:
        link = f"{head}&samples={packed(scene.samples)}&end=1"
        if len(link) + ORIGIN_ALLOWANCE <= MAX_LINK_LENGTH:
            return link
    return f"{head}&kept={scene.samples.digest}&end=1"


def _base(page: str, data: str, samples: Samples | None) -> Scene:
    """Where a link that names its data starts from. The opening's query and view are not in it."""
    return with_data(opening(page), data, samples).but(query=None, view=None)


def version_of(scene: Scene) -> int:
    """The oldest format that holds the scene."""
    return 1 if scene.samples is None or scene.samples.table is None else VERSION


def is_private(scene: Scene) -> bool:
    """An uploaded table enters a link only when its owner asks."""
    return scene.data == "upload" and not scene.public


def stays_in_tab(scene: Scene, link: str) -> bool:
    """Is this a table that its owner has neither put in the link nor asked the browser to keep?"""
    return scene.data == "upload" and not scene.remember and not is_whole(link)


def names_a_table(link: str) -> bool:
    """Is this written link's data an uploaded table?"""
    return "&data=upload&" in link


def kept_digest(link: str) -> str | None:
    """The fingerprint of the samples that a link names but does not hold."""
    found = re.search(r"(?i:kept)=(\w+)", link)
    return found[1] if found else None


def is_whole(link: str) -> bool:
    """Does this written link hold its scene for anyone, in any browser?"""
    return "&kept=" not in link


def packed(samples: Samples) -> str:
    """The packed samples, remembered for as long as they live."""
    return samples.memo("packed", (), lambda: packing.pack_samples(samples))


def split_url(url: str) -> tuple[str, str]:
    """The page and the query string of an address, such as `https://example.org/compare?n=50`."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        raise LinkError(f"{quoted(url)} is not a web address.") from None
    page = parts.path.rstrip("/").rpartition("/")[2]
    if page not in pages():
        known = words.listed([f"/{each}" for each in pages()], 20)
        raise LinkError(f"{quoted(url)} does not lead to a model's page. Those are {known}.")
    return page, parts.query


def read_url(url: str) -> Scene:
    """The scene in a pasted address."""
    return read_link(*split_url(url))


def read_link(
    page: str, link: str, find: Callable[[str], Samples | None] = lambda digest: None
) -> Scene:
    """The scene in a query string. `find` looks up samples by their fingerprint."""
    scene = opening(page)
    texts, faults = _parameters(link, scene)
    samples = _samples(texts, find)
    if "data" in texts or samples is not None:
        try:
            data = scene.but(data=texts.pop("data", "drawn").lower()).data
            scene = checked(_base(page, data, samples))
        except InputError as error:
            raise LinkError(str(error)) from None
    return _with_texts(scene, texts, faults)


def read_settings(scene: Scene, link: str) -> Scene:
    """The scene with a link's settings, except those that choose the samples."""
    texts, faults = _parameters(link, scene)
    for name in ("data", "samples", "kept"):
        texts.pop(name, None)
    return _with_texts(scene, texts, faults)


def _with_texts(scene: Scene, texts: dict[str, str], faults: list[str]) -> Scene:
    # The number of features comes first, since the query and others are checked against it.
    for name, text in sorted(texts.items(), key=lambda item: item[0] != "useless"):
        try:
            scene = check_parts(checked(scene.but(**{name: _read(name, text, is_table(scene))})))
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise LinkError(" ".join(faults[:3]), scene)
    return scene


def names_a_scene(link: str) -> bool:
    """Is there more in this query string than what other programs add?"""
    pairs = parse_qsl(link.lower(), keep_blank_values=True)
    return not all(_NOT_OURS.fullmatch(name) for name, _ in pairs)


def _parameters(link: str, scene: Scene) -> tuple[dict[str, str], list[str]]:
    """The link's settings as text, and what is wrong with their names on this scene's page."""
    if len(link) > 2 * MAX_LINK_LENGTH:
        raise LinkError(f"The link has {len(link):,} characters; the limit is {MAX_LINK_LENGTH:,}.")
    given: dict[str, str] = {}
    known, faults = [*scene.settings, "v", "kept", "end"], []
    for name, text in parse_qsl(link, keep_blank_values=True):
        name, text = name.lower().removeprefix("amp;"), text.strip()
        if name not in known and _NOT_OURS.fullmatch(name):
            continue
        if given.setdefault(name, text) != text:
            faults.append(f"{name} is given twice, with different values.")
    texts = migrated(scene.page, given, given.get("data", "").lower() in TABLES)
    for name in [name for name in texts if name not in known]:
        del texts[name]
        similar = difflib.get_close_matches(name, known, n=1, cutoff=0.5)
        hint = f" Did you mean {similar[0]}?" if similar else ""
        faults.append(f"There is no setting called {quoted(name)}.{hint}")
    version, end = texts.pop("v", None), texts.pop("end", None)
    if version:
        check_version(version, "link")
    if version is not None and (not version or end is None):
        raise LinkError("The link is cut off: a whole one ends in “end=1”. Ask for it again.")
    return texts, faults


def check_version(version: object, what: str) -> None:
    if str(version) in map(str, range(1, VERSION + 1)):
        return
    if str(version).isascii() and str(version).isdigit() and str(version).strip("0"):
        raise LinkError(
            f"The {what} is in format {quoted(version)}, made by a newer playground. "
            f"This one reads up to format {VERSION}, so it needs an update."
        )
    raise LinkError(
        f"The {what} gives its format version as {quoted(version)}, which is not a version."
    )


def _samples(texts: dict[str, str], find: Callable[[str], Samples | None]) -> Samples | None:
    if (digest := texts.pop("kept", None)) is not None:
        if (samples := find(digest)) is None:
            raise InputError(
                "The samples of this scene are not in the link, because they are private or too "
                "many, and this browser has no copy. Ask its author for the scene file."
            )
        return samples
    return packing.unpack_samples(texts.pop("samples")) if "samples" in texts else None


def _in_use(scene: Scene) -> list[str]:
    names = ["models"] if scene.is_comparison else scene.spec.in_use()
    if generator := GENERATORS.get(scene.data):
        classes = ["classes"] if generator.multiclass else []
        names = ["n", "noise", "seed", *classes, *names]
    elif any(spec.uses_seed for spec in scene.models):
        names.append("seed")
    names += ["test", "split"] if scene.test else ["test"]
    return [*names, "axes"] if is_table(scene) else names


def _write(name: str, value: Any) -> str:
    if name == "held":
        return packing.pack_rows(value or ())
    return quote(_text(value), safe=",:")


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_text, value))
    if isinstance(value, ModelSpec):
        usual = type(value)()
        unusual = [name for name, setting in value if setting != getattr(usual, name)]
        names = dict.fromkeys([*value.in_use(), *unusual])
        return ":".join([value.name, *(f"{name}:{_text(getattr(value, name))}" for name in names)])
    if isinstance(value, bool):
        return str(int(value))
    return value if isinstance(value, str) else str(value).removesuffix(".0").replace("e+", "e")


def _read(name: str, text: str, table: bool) -> Any:
    if name == "held":
        return packing.unpack_rows(text)
    if name == "pin":
        return text or None
    items = [item.strip() for item in text.lower().split(",")] if text else []
    if name == "models":
        if len(items) < FEWEST_MODELS or len(items) > MOST_MODELS:
            raise refusal(name, text, Scene.declared()[name].allowed)
        return [_read_model(table, *item.split(":")) for item in items]
    return items if name in _LISTS else text.lower()


def _read_model(table: bool, family: str, *parts: str) -> ModelSpec:
    if len(parts) % 2:
        raise InputError(f"In models, {quoted(parts[-1])} has no value. Write it as :name:value.")
    settings = migrated(family, dict(zip(parts[::2], parts[1::2], strict=True)))
    return family_named(family).of({"standardise": table, **settings})
