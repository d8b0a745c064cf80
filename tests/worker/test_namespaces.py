"""The initialization script and the shared namespace."""


def test_the_script_seeds_each_fresh_namespace(fresh):
    script = "st = 5\nresult = data = 'mine'\nrates = [1]\nalias = rates\ndef total(): return math.fsum(rates)"
    assert fresh.run_scripts(script) is None
    assert fresh.shows("st + total()") == 6
    assert fresh.shows("data + 1", 2) == 3
    for _ in range(2):
        assert fresh.shows("rates.append(2); st = 0; leak = 1; [len(alias), total()]") == [[2], [1]]
        assert fresh.shows("eval('rates').append(2); len(eval('rates'))") == 2
    assert fresh.shows("[st, len(rates)]") == [[5], [1]]
    assert fresh.fails("leak").message.startswith("NameError")


def test_a_function_of_the_script_keeps_its_state(fresh):
    fresh.run_scripts("seen = []\ndef count():\n    seen.append(1)\n    return len(seen)")
    assert [fresh.shows("count()"), fresh.shows("count()")] == [1, 2]


def test_errors_name_the_line_of_the_script(fresh):
    assert fresh.run_scripts("a = 1\n{}['x']").message == "KeyError: 'x' (initialization script, line 2)"
    assert fresh.run_scripts("a = 1\n\nb = = 2").message.endswith("(initialization script, line 3)")
    assert fresh.run_scripts("# helpers\n\ndef pick():\n    return {}['y']") is None
    failure = fresh.fails("a = 1\npick()")
    assert failure.message == "KeyError: 'y' (line 2; initialization script, line 4)"
    assert "return {}['y']" in failure.traceback


def test_a_shared_namespace_keeps_names(fresh):
    fresh.run_scripts("log = []", shared=True)
    fresh.shows("log.append(1); st = 7\ndef double(n): return 2 * n + later")
    assert fresh.shows("later = 1; double(st) + len(log) + math.floor(0.5)") == 16
    handle = fresh.keep("log")
    fresh.shows("log.append(2)")
    assert fresh.shows("[len(data), len(log)]", handle) == [[1], [2]]


def test_result_counts_only_in_the_cell_that_assigned_it(fresh):
    fresh.run_scripts("", shared=True)
    for code, value in [
        ("result = 5; 0", 5),
        ("result = 5; 0", 5),
        ("6", 6),
        ("result + 2", 7),
        ("result = result; 0", 5),
        ("result += 0; 0", 5),
        ("if False: result = 1\n8", 8),
        ("result = result + 1; helper = 3; [helper for _ in 'a']", 6),
        ("def f():\n    global result\n    result = 9\nf(); 0", 9),
        ("[result, helper]", [[9], [3]]),
    ]:
        assert fresh.shows(code) == value, code
