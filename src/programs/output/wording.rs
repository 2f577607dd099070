//! What words say about the numbers beside them, and about a missing answer.
//!
//! The lists hold the stems that course work uses, in the languages that it is mostly written in.
//! An unknown word is neutral: then the layout, and how a number changes with n, must decide.

use std::sync::LazyLock;

use regex::Regex;

use crate::sys::patterns;

/// A pattern in any letter case.
pub(super) fn pattern(source: &str) -> Regex {
    patterns::pattern(&format!("(?i){source}"))
}

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $($part:literal)+;)*) => {$(
        $(#[$doc])*
        pub(super) static $name: LazyLock<Regex> = LazyLock::new(|| pattern(&[$($part),+].join("|")));
    )*};
}

patterns! {
    /// Names solutions.
    SOLUTIONS = r"solu[tcçz]|soul?tion|\bsols?\b|\bways?\b|\bans\b|answer|results|arrangement|configuration|possibilit|combination"
        r"l[öo]e?sung|oplossing|rozwi|l[øö]sning|ratkaisu|çözüm|solusi|cách|nghiệm|maneras|formas"
        r"решени|способ|расстанов|вариант|解|种|種|方案|摆法|通り|경우|해답|개수";
    /// Names them in the plural, as a count does.
    MANY_SOLUTIONS = r"solu(tions|ciones|ções|zioni)|\bways\b|answers|arrangements|configurations|possibilities"
        r"l[öo]e?sungen|решений|способов|种|通り";
    /// Names a total of something.
    TOTAL = r"total|count|\bcnt\b|\bin all\b|gesamt|anzahl|всего|количеств|共|总|合計|총";
    /// Names something else that programs count.
    STATISTIC = r"time|elapsed|clock|duration|\btook\b|tempo|tiempo|temps|zeit|время|时间|耗时|用时|時間|시간"
        r"nodes?\b|calls?\b|steps?\b|iterat|backtracks|backtrack(ing)? count|dead.?end|choices|conflict|attack|moves?\b"
        r"compar|checks|checked|attempt|tries|tried|trials|states|visited|explored|expanded|generated|evaluat"
        r"generation|restart|fitness|\bcost|heuristic|memory|threads?\b|process|\bseed|branches|failures|propagat"
        r"operations|recursi(ons|ve c)|assignments|placed|changes|swaps|variables|clauses|depth|version|节点|次数";
    /// Follows a number that is a measurement.
    UNIT = r"^\s*((milli|micro|nano)?sec\w*|[mnuµμ]?s|min|minutes?|[kmg]i?b|bytes?|ticks?|cycles?)\b" r"^\s*(%|毫?秒)";
    UP_TO_SYMMETRY = r"uniq|fundamental|symmetr|isomorph|独立|本质";
    /// Stands before or after the size of the board.
    BEFORE_SIZE = r#"(\bn|size|dimension|order|queens|规模|大小)["']?\s*(is|of|is now)?\s*[=:]?\s*$"# r"(^|\s)[x×*]\s*$";
    AFTER_SIZE = r"^\s*([x×*]|by)\s*$" r"^\s*-?\s*(queen|rainha|reina|reine|damen|regine|ферз|皇后|个皇后|クイーン|퀸)";
    PROMPT = r"\benter\b|\binput\b|please|\bgive\b|how many|ingres|digite|introdu|entrez|eingeb|введите|nhập|masukkan|输入|入力|입력";
    /// Starts the text that tells which arguments a program takes.
    USAGE = r"(?m)^\W*(usage|(proper )?syntax\s*:|uso\s*:|utilisation|用法|использование)";
    /// Follows the number of an item, as in `3. Exit`.
    AFTER_ITEM_NUMBER = r"^[.)]\s*\p{L}{2}";
    /// The first two items of a numbered list, and a word that makes it a menu.
    NUMBERED_ITEMS = r"(?m)^[^\d\n]*\b1\b\W*\p{L}{2}.*\s+[^\d\n]*\b2\b\W*\p{L}{2}";
    MENU = r"choice|choose|select|option|\bmenu|\bpress\b|opci[oó]n|op[cç][aã]o|choix|wahl|выбер|选择";
    /// Follows a question, and says what may be answered.
    CHOICES = r"^\s*\((\d+\s*(-|~|to|\.\.)\s*\d+|y/n)\)";

    /// Stands over a placement that is not the answer yet.
    UNFINISHED = r"\b(initial\w*|start(ing)? (state|board|position)|random (state|board)|before|current|neighbou?r|inicial)\b"
        r"\b(step|iteration|generation|move|epoch)\s*[#:=]?\s*\d|初始";
    /// In the terms of a local search, any placement is a solution.
    FIRST_GUESS = r"\b(initial|starting) solution|solu(ción|ção) inicial";
    CANDIDATE = r"\b(best|new|candidate|mejor|melhor)\b";
    FINAL = r"final|result";
    SOLVED = r"solu[tcç]|solved|goal|answer";
    SUCCESS = r"(solution|answer)( (is|was|has been))? found|found (a|an|the) (\w+ )?(solution|answer)|\bsolved\b"
        r"goal (state )?reached|\bsuccess|encontrada";
    /// Only a local search has reason to say this again and again.
    LOCAL_SEARCH = r"fitness|heuristic|\bgenera(tion|ción|ção)|temperatur|restart|neighbou?r|population|offspring|chromosome"
        r"\bh(\(\w\))?\s*[:=]?\s*\d|\b(conflicts|attacks|collisions|cost)\s*[:=]\s*\d";
    /// Its one group says how far a placement is from a solution.
    CONFLICTS = r"(?:(?:^|[^\w-])(?:conflict|attack|collision|clash|threat|cost\b|heuristic|h\b)[a-z ()_]*)[:=]\s*(\d+)"
        r"\b(\d+) (?:conflict|attack|collision|clash)";
    /// Sounds like a denial, and is good news.
    NO_CONFLICTS = r"\b(no|not|non|cannot|don't)\b[\w -]*(conflict|attack|collision|clash|threat)";
    /// Labels a line of row or column numbers.
    AXIS = r"\b(rows?|col(umn)?s?|queens?|index)\b|行|列";

    REFUSAL = r"at least|at most|must be|should be|(greater|larger|bigger|less|more) than|minimum|maximum (size|n|value)|between \d"
        r"too (small|large|big)|invalid|out of range|usage|not (supported|allowed|valid)|[<>]=? ?\d|必须|至少";
    /// The part of `REFUSAL` that no run-time system says about a bug.
    PLAIN_REFUSAL = r"(must|should|has to) be (at least|at most|greater|larger|bigger|less|between|[<>]|\d)" r"at least \d";
    SURRENDER = r"g[ai]ve up|giving up|stuck|local (min|max|opt)|max(imum)?[ _](number of )?(step|iter|gener|attempt|restart)"
        r"limit|try again|timed? ?out|within \d|after \d+ (step|iter|gener|attempt|restart)|not converge";
    NOT_FOUND = r"(no|not)\b.*\b(found|find)|n't find|unable|\bfail(ed|s|ure)?\b|unsuccess|no se encontr";
    NEGATION = r"\b(no|not|none|null|nil|false|cannot|impossible|unsat\w*|infeasible|unsolvable|keine?|aucune?|pas|sin|não|nessuna|нет|không|tidak)\b"
        r"n't|无|沒有|没有|不存在|なし|없|^\s*-1\s*$";
    /// Leaves no doubt, even beside placements.
    FLAT_DENIAL = r"(^|:)\W*(no solutions?( exists?| found| possible)?|solution does(n't| not) exist)\W*$";
}

/// What follows a question to the user. Nobody types into a pipe, so the answer starts on its line.
pub(super) fn without_prompt(text: &str) -> &str {
    let text = match text.rsplit_once('?') {
        Some((_, rest)) => &rest[CHOICES.find(rest).map_or(0, |choices| choices.end())..],
        None => text,
    };
    match PROMPT.find(text) {
        Some(prompt) => text[prompt.end()..].split_once(':').map_or(text, |(_, rest)| rest),
        None => text,
    }
}
