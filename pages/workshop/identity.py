"""Who is working in this browser: their name, and the ids that their hand-ins carry."""

import re
from copy import deepcopy
from datetime import UTC, datetime

from pydantic import TypeAdapter, ValidationError

from mlcore.workshop import handin
from mlcore.workshop.handin import HandIn, Work
from mlcore.workshop.names import NO_NAME, People, folded, new_id
from pages.runtime import local_storage

_LEARNER, _NAME, _PEOPLE = "workshop/learner", "workshop/name", "workshop/people"
_REPLACED = "workshop/replaced-ids"
_IDS = TypeAdapter(dict[handin.LearnerName, handin.LearnerId])
_REPLACED_IDS = TypeAdapter(dict[handin.LearnerId, handin.LearnerId])


class Identity:
    STORED = (_LEARNER, _NAME, _PEOPLE, _REPLACED)

    def __init__(self, stored: dict[str, str]) -> None:
        self.learner = new_id()  # The id of the first person to hand in from this browser.
        self.name = ""
        self.people = People()
        for name in self.STORED:
            self._read(name, stored.get(name, ""))
        if _PEOPLE not in stored and self.name.strip():  # Release 1.1.0 kept only the last name.
            self.people.sign(self.name.strip(), self.learner)

    def catch_up(self, name: str, text: str) -> None:
        """Take in a text that another tab has changed, and store whatever this tab has to add."""
        self._read(name, text)
        local_storage.put(name, self._texts()[name])

    def store_id(self) -> None:
        local_storage.put(_LEARNER, self.learner)

    def rename(self, name: str) -> None:
        self.name = name
        self._store()

    def id_for(self, name: str) -> str:
        """The id that a hand-in under this name would have."""
        return deepcopy(self.people).sign(name, self.learner)

    def sign(self, name: str, learner: str) -> None:
        """Go by this name and id from now on, so that a hand-in matches the room's record."""
        self.name = name
        self.people.sign(name, learner)
        self.people.ids[name] = learner
        self._store()

    def signed(self, works: dict[str, Work], same: bool | None) -> HandIn:
        """This work as a hand-in. `same` says if the learner is the one `people.before` names."""
        name, learner, formerly = self.name.strip(), self.learner, tuple[str, ...]()
        if name:
            learner = self.people.sign(name, self.learner, same)
            formerly = self.people.formerly(name)
            self._store()
        former_ids = self.people.former_ids(learner)
        return HandIn(learner, name or NO_NAME, datetime.now(UTC), works, formerly, former_ids)

    def owns(self, hand_in: HandIn, has_work: bool) -> bool:
        """Is it safe to restore without asking? A typed name does not show who did the work."""
        if self.someone_else(hand_in):
            return False
        if not self.people.ids:
            return not has_work
        return self.people.id_of(hand_in.name) == hand_in.learner

    def someone_else(self, hand_in: HandIn) -> str | None:
        """The latest name in this browser that is not known to be the hand-in's learner."""
        for name in (self.name.strip(), *reversed(self.people.ids)):
            same_name = folded(name) == folded(hand_in.name)
            if name and not same_name and self.people.id_of(name) != hand_in.learner:
                return name
        return None

    def claim(self, hand_in: HandIn) -> None:
        """Become the learner of this hand-in, so that the facilitator sees one person."""
        if not self.people.ids:
            self.learner = hand_in.learner
        if hand_in.name != NO_NAME:
            self.name = self.name.strip() or hand_in.name
            for old in filter(None, (*hand_in.former_ids, self.people.id_of(hand_in.name))):
                self.people.replace_id(old, hand_in.learner)
            for name in (*hand_in.formerly, hand_in.name, self.name):
                if self.people.id_of(name) is None:
                    self.people.ids[name] = hand_in.learner
        self._store()

    def _texts(self) -> dict[str, str]:
        return {
            _LEARNER: self.learner,
            _NAME: self.name,
            _PEOPLE: _IDS.dump_json(self.people.ids).decode(),
            _REPLACED: _REPLACED_IDS.dump_json(self.people.replaced).decode(),
        }

    def _store(self) -> None:
        for name, text in self._texts().items():
            local_storage.put(name, text)

    def _read(self, name: str, text: str) -> None:
        if name == _NAME:
            self.name = text[: handin.MAX_LEARNER_NAME]
        elif name == _LEARNER and re.fullmatch(handin.LEARNER, text):
            self.learner = text
        elif name == _PEOPLE:
            self.people.ids = _read_ids(_IDS, text, self.people.ids)
        elif name == _REPLACED:
            self.people.replaced = _read_ids(_REPLACED_IDS, text, self.people.replaced)


def _read_ids(form: TypeAdapter[dict[str, str]], text: str, ours: dict[str, str]) -> dict[str, str]:
    """The stored entries, followed by those that only this tab has."""
    try:
        theirs = form.validate_json(text)
    except ValidationError:
        return ours
    return theirs | {each: learner for each, learner in ours.items() if each not in theirs}
