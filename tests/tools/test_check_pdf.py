from tools.pdf.check import faults


def test_lost_characters_references_and_overflow_are_found_and_nothing_else():
    bad = [
        "Missing character: There is no ✓ (U+2713) in font [lmroman10-regular]!",
        "LaTeX Warning: Reference `a:ex-loss' on page 3 undefined on input line 9.",
        "LaTeX Warning: Hyper reference `a:b' on page 3 undefined on input line 9.",
        "LaTeX Warning: Label `a:b' multiply defined.",
        r"Overfull \hbox (81.5pt too wide) detected at line 40",
    ]
    harmless = [
        r"Overfull \hbox (1.2pt too wide) in paragraph at lines 7--9",
        r"Underfull \hbox (badness 10000) in paragraph at lines 7--9",
    ]
    assert faults("\n".join(harmless + bad)) == bad
