"""The voice and the careful model take turns."""

import threading

from companion.speech.memory import heavy_work


def test_heavy_work_waits_for_other_heavy_work():
    began = threading.Event()

    def work():
        with heavy_work():
            began.set()

    with heavy_work():
        threading.Thread(target=work).start()
        assert not began.wait(0.1)
    assert began.wait(60)
