from collections.abc import Iterator
from itertools import takewhile

import torch

from baselines.draws import Rng
from baselines.tensors import exact
from grader.authoring import Case, case, mistake, probes, right

from ..solutions import accept_draft

ALL_RIGHT = "the whole draft is right. The last row gives one more token."
FIRST_WRONG = "the draft's first token is wrong. The model's own choice is still one new token."
LAST_WRONG = "only the draft's last token is wrong. The model's own choice replaces it."
RIGHT_AGAIN = "the draft matches again after a wrong token. Those rows followed the wrong text."


def draft_case(rng, choices, draft, edge="", size=6, shift=0):
    logits = rng.integers(-9, 0, size=(len(choices), size)) / 10
    logits[range(len(choices)), choices] = rng.integers(1, 5, size=len(choices)) / 10
    story = f"For draft = {draft}, and logits whose rows are highest at {choices}"
    return case(story, exact((logits + shift).round(1).tolist()), draft, edge=edge)


@probes
def cases(rng: Rng) -> Iterator[Case]:
    yield draft_case(rng, [3, 1, 4, 2, 5], [3, 1, 5, 3])
    yield draft_case(rng, [2, 5, 1, 4], [2, 4, 3])
    yield draft_case(rng, [4, 3, 5, 1, 2, 4], [4, 3, 5, 2, 1])
    yield draft_case(rng, [3, 1, 4], [3, 1], ALL_RIGHT)
    yield draft_case(rng, [5, 2], [5], ALL_RIGHT)
    yield draft_case(rng, [3, 1, 4], [2, 5], FIRST_WRONG)
    yield draft_case(rng, [3, 1, 4], [3, 5], LAST_WRONG)
    yield draft_case(rng, [3, 1, 4, 2, 5], [3, 5, 4, 2], RIGHT_AGAIN)
    yield draft_case(rng, [4], [], "empty")
    yield draft_case(rng, [0, 2, 0], [0, 2], "zero")
    yield draft_case(rng, [1, 1, 2, 1], [1, 1, 1], "repeats")
    yield draft_case(rng, [1, 2, 0], [1, 0], "negative", size=3, shift=-5)
    draft = rng.integers(3, size=12).tolist()
    yield draft_case(rng, [*draft, 1], draft, "long", size=3)


def choices_of(logits):
    return logits.argmax(-1).tolist()


def matches(logits, draft):
    return [ours == theirs for ours, theirs in zip(draft, choices_of(logits))]


@right
def appends_until_they_differ(logits, draft):
    tokens = []
    for row, guess in zip(logits, [*draft, None], strict=True):
        tokens.append(row.argmax())
        if tokens[-1].item() != guess:
            break
    return tokens


@right
def uses_a_running_product(logits, draft):
    best = logits.argmax(1)
    return best[: 1 + int((best[:-1] == torch.tensor(draft)).cumprod(0).sum())]


@right
def finds_the_first_difference(logits, draft):
    kept = [*matches(logits, draft), False].index(False)
    return (*draft[:kept], int(logits[kept].softmax(0).argmax()))


@right
def uses_takewhile(logits, draft):
    return choices_of(logits)[: 1 + len(list(takewhile(bool, matches(logits, draft))))]


@mistake
def adds_no_token(logits, draft):
    """You return only the part of the draft that is kept. Add the model's own next token."""
    return accept_draft(logits, draft)[:-1]


@mistake
def adds_nothing_after_a_whole_draft(logits, draft):
    """When the whole draft is right, you stop there. The last row gives one more token."""
    return accept_draft(logits, draft)[: len(draft)]


@mistake
def adds_nothing_after_a_wrong_token(logits, draft):
    """At a wrong token, you stop with nothing in its place. That row gives the right token."""
    return accept_draft(logits, draft)[: None if all(matches(logits, draft)) else -1]


@mistake
def keeps_the_wrong_token(logits, draft):
    """You keep the draft's first wrong token. The model's own choice replaces it."""
    return [*draft, choices_of(logits)[-1]][: len(accept_draft(logits, draft))]


@mistake
def always_adds_the_last_row(logits, draft):
    """Your last token comes from the last row, which followed the whole draft. Use the row at the
    place where the draft goes wrong."""
    return [*accept_draft(logits, draft)[:-1], choices_of(logits)[-1]]


@mistake
def adds_the_last_row_as_well(logits, draft):
    """After you replace the wrong token, you also add the last row's. That row followed the wrong
    text: use it only if the whole draft is right."""
    return accept_draft(logits, draft)[: len(draft)] + choices_of(logits)[-1:]


@mistake
def returns_every_choice(logits, draft):
    """You return the best token of every row. The rows after a wrong token followed the wrong text."""
    return choices_of(logits)


@mistake
def counts_every_match(logits, draft):
    """You go on counting matches after a wrong token. Only those before it can be kept."""
    return choices_of(logits)[: sum(matches(logits, draft)) + 1]


@mistake
def compares_with_the_next_row(logits, draft):
    """You compare draft[i] with row i + 1. Row i is the prediction for draft[i]."""
    return choices_of(logits)[: [*matches(logits[1:], draft), False].index(False) + 1]


@mistake
def takes_all_or_nothing(logits, draft):
    """One wrong token makes you drop the whole draft. The tokens before it are right."""
    return choices_of(logits)[: None if all(matches(logits, draft)) else 1]


@mistake
def returns_the_count(logits, draft):
    """This is the number of draft tokens that are kept. Return a list of IDs."""
    return len(accept_draft(logits, draft)) - 1


@mistake
def changes_the_draft(logits, draft):
    """You change the caller's draft. Return a new list."""
    draft[:] = accept_draft(logits, draft)
    return draft


@mistake
def keeps_every_match(logits, draft):
    """You skip a wrong token, and keep the matches after it. Stop at the first wrong token."""
    kept = [token for token, same in zip(draft, matches(logits, draft)) if same]
    return kept + accept_draft(logits, draft)[-1:]


@mistake
def takes_the_row_after(logits, draft):
    """Your last token comes from the row after the wrong token. That row followed the wrong text.
    Row i is the model's choice for the place of draft[i]."""
    kept = accept_draft(logits, draft)[:-1]
    return [*kept, choices_of(logits)[min(len(kept) + 1, len(draft))]]


@mistake
def compares_down_the_columns(logits, draft):
    """You find each column's best row. Find each row's best token."""
    return accept_draft(logits.T, draft[: logits.shape[1] - 1])


@mistake
def returns_only_the_new_token(logits, draft):
    """You return only the model's own token. The part of the draft that is kept comes before it."""
    return accept_draft(logits, draft)[-1:]
