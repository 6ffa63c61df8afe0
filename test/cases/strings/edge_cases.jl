# The ends and the empty cases of splitting, searching, trimming and replacing.
attempt(f) = try println(repr(f())) catch e; println(sprint(showerror, e)) end
for s in ("", ",", "a", ",a,,é,", "é"), d in (',', "", ",,", r",*"), keepempty in (true, false), limit in (0, 2)
    attempt(() -> String.(split(s, d; keepempty, limit)))
    d isa Regex || d == "" || attempt(() -> String.(rsplit(s, d; keepempty, limit)))
end
attempt(() -> (findprev("", "abc", 2), findlast("", ""), findnext("", "abc", 4), findprev("é", "éaé", 3), findlast("ab", "a")))
attempt(() -> (findall("", "aé"), count("", "aé"), findall(r"a*", "baa")))
attempt(() -> (replace("aé", "" => "|"), replace("abc", r"b*" => "-"), replace("aXb", isuppercase => lowercase)))
attempt(() -> [f("日本語のtext", n) for f in (ltruncate, rtruncate, ctruncate), n in (0, 1, 4, 7)])
attempt(() -> (lpad("a", 4, "日"), chopprefix("é", "é"), chopsuffix("", ""), chop("é", head = 1, tail = 0)))
attempt(() -> collect(Iterators.partition("abcdé", 2)))
attempt(() -> r"a"i * r"b" * "c.")
attempt(() -> replace("a", r"a" => s"\g<n>"))
attempt(() -> "é"[2])
attempt(() -> (a = "xyz"; (h, t...) = a; (i..., l) = a; (h, t, i, l)))
