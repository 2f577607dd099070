//! The words that break a tie when the behavior of an output does not decide.
//!
//! The lists hold the stems that course work uses, in the languages that it is mostly written in.
//! An unknown word is neutral. Before adding a word, look for a behavior that would decide.

use crate::static_patterns;

static_patterns! {
    flags = "(?i)";
    /// Words for solutions in the plural, as they appear beside a count.
    SOLUTIONS = r"solu(tions|tion\(s\)|tion count|ciones|ções|zioni)|\bways\b|answers|l[öo]e?sungen|решений|способов|种|通り";
    /// Words for a solution or for a total of something. A number beside them may be the count.
    TOTAL = r"solu[tcçz]|\bsols?\b|\bans\b|answer|result|arrangement|placement|configuration|possibilit|l[öo]e?sung|решени|解|方案"
        r"total|count|\bcnt\b|gesamt|anzahl|всего|共|总|合計|총";
    TOTAL_OF_SOLUTIONS = r"(total|number of) solutions\W*$";
    /// Words for other things that programs measure or count, such as time or nodes.
    STATISTIC = r"time|elapsed|clock|duration|\btook\b|tempo|tiempo|temps|zeit|время|时间|耗时|用时|時間|시간"
        r"nodes?\b|calls?\b|steps?\b|iterat|backtracks|dead.?end|choices|conflict|attack|moves?\b|compar|check|attempt|tri(es|ed|als?)\b"
        r"states|visited|explored|expanded|generat|evaluat|restart|fitness|\bcost|heuristic|memory|threads?\b|process|\bseed"
        r"branches|failures|propagat|operations|recursi(ons|ve c)|assignments|placed|swaps|variables|clauses|depth|version|节点|次数";
    /// A unit after a number, which shows that the number is a measurement.
    UNIT = r"^\s*((milli|micro|nano)?sec\w*|[mnuµμ]?s|min|minutes?|[kmg]i?b|bytes?|ticks?|cycles?)\b" r"^\s*(%|毫?秒)";
    UP_TO_SYMMETRY = r"uniq|distinct|fundamental|symmetr|isomorph|独立|本质";
    FUNDAMENTAL = r"fundamental( solutions)?\W*$";
    /// Text that comes just before the size of the board, and (`AFTER_SIZE`) just after it.
    BEFORE_SIZE = r#"(\bn|size|dimension|order|queens|规模|大小)["']?\s*(is|of|is now)?\s*[=:]?\s*$"# r"(^|\s)[x×*]\s*$";
    AFTER_SIZE = r"^\s*([x×*]|by)\s*$" r"^\s*-?\s*(queen|rainha|reina|reine|damen|regine|ферз|皇后|个皇后|クイーン|퀸)";
    /// Text just before one side of the board, as in "8x8" or "rows=8, columns=8". A list of columns may have
    /// the same words before it, so they count only if the number is known to equal the size.
    BEFORE_SIDE = r"^\s*([x×*]|by)\s*$" r"\b([mn]|size|rows?|col(umn)?s?|width|height)\W*$";
    /// Text that states the value of something, just before that value.
    BEFORE_VALUE = r"([:：=>]|[-–]\s|\b(is|are|found|so far))\s*$";

    /// Words in the heading of a placement that is not yet the answer.
    UNFINISHED = r"\b(initial\w*|inicial|start\w*|random\w*|before|current|neighbou?r|partial|candidate|invalid|not)\b"
        r"\b(step|iteration|generation|move|epoch)\W*#|初始";
    /// Words that call a placement a solution.
    SOLVED = r"solu[tcç]|solved|answer|\bvalid\b";
    SUCCESS = r"(solution|answer)( (is|was|has been))? found|found (a|an|the) (\w+ )?(solution|answer)|\bsolved\b|goal (state )?reached|\bsuccess";
    /// A phrase in which the program says that it prints every solution.
    ALL_SOLUTIONS = r"\b(all|every)( the)?( possible| valid)? solutions?\b";

    /// A phrase that says that there is no solution, or that none was found.
    DENIAL = r"\b(no|without)( \w*(valid|possible|feasible|such))? (solu|answer|way|result|placement|arrangement)"
        r"(\bnot|n't|cannot|unable)\b.*\b(exist|found|find|possible|place|solv)|impossible|\bunsat|infeasible|unsolvable|\bfail(ed|ure)?\b"
        r"(^|[:?])\W*(no|none|null|nil|false|-1)\W*$|keine l|aucune? s|pas de s|(no|sin|não|sem) .*solu[cç]|нет|无解|沒有|没有|不存在|なし";
    /// A line that says beyond doubt that there is no solution, even in an output that also has placements.
    FLAT_DENIAL = r"(^|:)\W*(no solutions?( exists?\b.*| possible)?|solution does(n't| not) exist\b.*)\W*$";
    /// A phrase that says that the search stopped before it was done.
    SURRENDER = r"g[ai]ve up|giving up|stuck|local (min|max|opt)|max(imum)?[ _](number of )?(step|iter|gener|attempt|restart)"
        r"limit (reached|exceeded)|timed? ?out|(within|after) \d+ (step|iter|gener|attempt|restart)|not converge";
    /// A number of conflicts, which says how far a placement is from a solution. Each alternative captures
    /// that number in its only group.
    CONFLICTS = r"(?:^|[^\w-])(?:conflict|attack|collision|clash|threat|cost\b|heuristic|h\b)[a-z ()_]*[:=]\s*(\d+)"
        r"\b(\d+) (?:conflict|attack|collision|clash)";
    /// A phrase in which the program says which sizes it accepts. No language runtime reports a bug in these
    /// words.
    REFUSAL = r"(must|should|has to) be (at |greater|larger|bigger|less|between|in |[<>]|\d)|at (least|most) \d|between \d"
        r"(greater|larger|bigger|less|more) than \d|too (small|large|big)|invalid (input|size|n|value|board size)|\bn ?[<>]=? ?\d|必须|至少";
    /// Words that a program prints when it has caught an error of its own, such as an index out of bounds.
    EXCEPTION = r"index|exception|bounds";
    /// The start of a usage message, which tells which arguments a program takes.
    USAGE = r"(?m)^\W*(error\W*)?(usage|(proper )?syntax\s*:|uso\s*:|utilisation|用法|использование)";
}
