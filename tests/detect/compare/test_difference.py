import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_hygiene.detect.compare import difference


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Please do not feed the cat.", "Don't feed cat"),
        ("The user really likes **green** tea.", "Likes green tea."),
        ("Keep two copies of `ledger.db`.", "Keep 2 copies of ledger.db"),
        ("If the pump stalls, call Imke.", "Call Imke if the pump stalls."),
        ("Never feed the cat. Never walk the dog.", "Never walk the dog. Never feed the cat."),
        ("", ""),
    ],
)
def test_filler_spelling_and_free_order_are_the_same(old, new):
    assert difference(old, new)[:3] == ("same", (), ())


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("The scanner listens on port 7070.", "Scanner: port 7007.", "'7070' became '7007'"),
        ("Scans are synced hourly to the archive.", "Scans sync to archive weekly.", "'hourly' became 'weekly'"),
        ("Scans are kept in /srv/scans/raw.", "Scans: /srv/scans.", "drops '/srv/scans/raw'"),
        ("Build with `make site DRAFTS=0`.", "Build: `make site`.", "drops the command `make site DRAFTS=0`"),
        ("Refunds are approved by Imke.", "Refunds need approval.", "drops 'Imke'"),
        ("The kiln must not be opened while hot.", "Open kiln while hot.", "drops the negation in 'must not be opened"),
        ("Never lend the van. Never sell the van.", "Lend the van. Never sell the van.", "negation in 'Never lend"),
        ("Never lend the van unless Bo asks.", "Lend the van unless Bo asks.", "drops the negation"),
        ("Water the ferns on Sundays.", "Don't water ferns Sundays.", "adds the negation"),
        ("Labels must list allergens.", "Labels should list allergens.", "'must' became 'should'"),
        ("All parcels are weighed.", "Most parcels are weighed.", "adds 'Most'"),
        ("Order at most 40 bags.", "Order at least 40 bags.", "'at most' became 'at least'"),
        ("Only Imke signs contracts.", "Imke signs contracts.", "drops 'Only'"),
        ("Call Imke or Bo about leaks.", "Call Imke and Bo about leaks.", "'or' became 'and'"),
        ("Ship the order when the payment has cleared.", "Ship order.", "drops 'when the payment has cleared'"),
        ("Never prune the roses.", "Never prune the roses in spring.", "adds 'in spring'"),
        ("We stock rye, spelt flour and oats.", "Stock: rye, oats.", "drops 'spelt flour'"),
        ("Ship only orders the client has explicitly confirmed.", "Ship only orders.", "explicitly confirmed"),
        ("The van takes diesel.", "Van takes diesel (or cooking oil).", "cooking oil"),
        ("Never stop redis; stop only celery.", "Never stop celery; stop only redis.", "'redis' and 'celery' changed"),
        ("Loans: house 12 years, boat 3 years.", "Loans: house 3 years, boat 12 years.", "changed places"),
        ("Weigh the dough before proofing.", "Weigh dough after proofing.", "'before' became 'after'"),
        ("Sand the board, then oil the frame.", "Oil the frame, then sand the board.", "changed places"),
        ("Never lend the van.", "~~Never lend the van.~~", "strikes the text out"),
        ("Never lend the van.", "No longer applies: never lend the van.", "adds 'No longer applies'"),
        ("发货前必须称重。", "发货前最好称重。", "'必须' became '最好'"),
        ("Nunca enviar a fatura por correio.", "Enviar a fatura por correio.", "drops the negation"),
    ],
)
def test_what_differs_is_named(old, new, reason):
    found = difference(old, new)
    assert (found.verdict, reason in found.reason) == ("differs", True), found


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The archive is located on the host nas2.lan and listens on port 445.", "Archive: nas2.lan, port 445."),
        ("Deliveries should not be booked before 08:00.", "No deliveries before 08:00."),
        ("Always ask the owner before moving any furniture.", "Never move furniture without asking the owner."),
        ("Contracts are signed by Imke.", "Imke signs contracts."),
        ("We stock rye, spelt and oats.", "We stock oats, spelt and rye."),
        ("Never run the kiln overnight, because the vent is loud.", "Never run kiln overnight."),
        ("Never delete the folder builds.", "Never delete the folder build."),
        ("Drain the tank. Open the valve.", "Open the valve. Drain the tank."),
    ],
)
def test_what_cannot_be_shown_either_way_is_unsure(old, new):
    assert difference(old, new).verdict == "unsure"


def test_the_words_that_came_and_went_are_listed():
    found = difference("The spare key hangs behind the boiler.", "Spare key: by boiler, 地下室.")
    assert (found.dropped, found.added) == (("hangs", "behind"), ("by", "地下室"))


PIECES = "never not only if before then or and by push main Anna 3 ~/x `a b` , . ; : ( ) \n 不 茶 ， ~~ = - 1. 2."
TEXTS = st.lists(st.sampled_from(PIECES.split(" ")), max_size=14).map(" ".join)


@settings(max_examples=500, deadline=None, derandomize=True, database=None)
@given(TEXTS, TEXTS)
def test_any_text_is_the_same_as_itself_and_the_same_goes_both_ways(one, other):
    assert difference(one, one).verdict == "same"
    assert (difference(one, other).verdict == "same") == (difference(other, one).verdict == "same")
