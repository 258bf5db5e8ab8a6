"""Sends batches in parallel, retries failed ones smaller, and gives up soon on a judge that cannot answer."""

from collections import deque
from collections.abc import Callable, Sequence

from memory_hygiene.extras import ServiceError
from memory_hygiene.judge.batches import Batch
from memory_hygiene.judge.questions import BadReply, Row

DOUBT = 4  # failures in a row that put the judge or the batch size in doubt
GIVE_UP = 64  # more than it takes to isolate every entry of one batch
STRIDE = 4  # batches per worker in one wave, while all goes well


class Runner:
    """Works in waves, so that the same replies lead to the same calls however the threads are timed."""

    def __init__(self, workers: int, probe: Callable[[], str | None], progress: Callable[[str], None]) -> None:
        self._workers, self._progress = workers, progress
        self._probe = probe  # asks a harmless question, and says what is wrong if even that fails
        self._stopped = False
        self.failure: str | None = None

    def stop(self, why: str) -> None:
        self._stopped, self.failure = True, why

    def run(
        self, batches: Sequence[Batch], ask: Callable[[Batch], list[Row]], split: Callable[[Batch], list[Batch]]
    ) -> dict[Batch, list[Row]]:
        """The rows of each batch that was answered, be it one of these or a part of one."""
        # Unlike an executor's threads, this pool's do not hold up Ctrl-C until their calls time out.
        from multiprocessing.pool import ThreadPool

        def attempt(batch: Batch) -> list[Row] | Exception:
            try:
                return ask(batch)
            except (BadReply, ServiceError) as error:
                return error

        answers: dict[Batch, list[Row]] = {}
        pending, untried = deque(batches), set(batches)
        streak, stride = 0, 1
        with ThreadPool(max(1, min(self._workers, 2 * len(batches)))) as pool:
            while pending and not self._stopped:
                self._progress(f"Asking the judge: {len(answers):,} of {len(answers) + len(pending):,} batches done")
                wave = [pending.popleft() for _ in range(min(len(pending), self._workers * stride))]
                errors = []
                for batch, outcome in zip(wave, pool.map(attempt, wave, chunksize=1), strict=True):
                    if isinstance(outcome, list):
                        answers[batch] = outcome
                        continue
                    errors.append(outcome)
                    # What cannot be made smaller still gets a second try.
                    retries = split(batch) or ([batch] if batch in untried else [])
                    untried.discard(batch)
                    pending.extend(retries)
                    if not retries:
                        self.failure = self.failure or str(outcome)
                stride = 1 if errors else STRIDE
                before, streak = streak, streak + len(wave) if len(errors) == len(wave) else 0
                doubted = streak // DOUBT > before // DOUBT
                if final := [error for error in errors if isinstance(error, ServiceError) and error.final]:
                    self.stop(str(final[0]))
                elif pending and streak >= GIVE_UP:
                    self.stop(f"{streak} calls in a row failed: {errors[-1]}")
                elif doubted or (streak and isinstance(errors[-1], ServiceError)):
                    if why := self._probe():
                        self.stop(why)
                    elif doubted:
                        pending = _shrunk(pending, max(map(len, wave)), split)
        return answers


def _shrunk(pending: deque[Batch], failed_size: int, split: Callable[[Batch], list[Batch]]) -> deque[Batch]:
    """The judge works but not at this size, so spare the other batches of that size their failure."""
    return deque(part for one in pending for part in (len(one) >= failed_size and split(one)) or [one])
