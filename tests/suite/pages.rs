//! The pages in a real browser. .ci/run installs Chromium and runs these.

use crate::cli::{Sandbox, assert_has};

const HELPERS: &str = "
    const one = (selector) => document.querySelector(selector);
    const text = (selector) => one(selector).textContent;
    const press = (key, target = document.body) => target.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, cancelable: true }));
    const having = (name) => [...one('#board').children].flatMap((square, index) => square.classList.contains(name) ? [index] : []).join('+');
    const wait = (ms) => new Promise((done) => setTimeout(done, ms));
    const seen = [];";

/// What `script` has put in `seen`, once the page of `queenlab LINE` has loaded in Chromium without an error or a request.
fn in_browser(line: &str, script: &str) -> String {
    on_screen(1280, line, script)
}

/// The same, at a `width` in pixels. Chromium's window cannot be as narrow as a phone, so the page is in a frame.
fn on_screen(width: u32, line: &str, script: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{line} --html page.html")).ok();
    let watch = "<script>const problems = []; for (const kind of ['error', 'securitypolicyviolation']) addEventListener(kind, (event) => problems.push(event.message ?? kind), true); console.error = (message) => problems.push(message);</script>";
    let drive = format!(
        "<script>(async () => {{ {HELPERS} {script}; return seen.join(' / '); }})().catch(String).then((result) => \
         parent.document.body.textContent = `RESULT ${{result}} problems [${{problems}}] requests ${{performance.getEntriesByType('resource').length}}`)</script>"
    );
    let page =
        sandbox.read("page.html").replacen("<title>", &format!("{watch}<title>"), 1) + &drive;
    let quoted = page.replace('&', "&amp;").replace('"', "&quot;");
    sandbox.write(
        "driven.html",
        format!(
            "<meta charset=utf-8><iframe width={width} height=800 srcdoc=\"{quoted}\"></iframe>"
        ),
    );
    let flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync --disable-quic";
    // Chromium refuses to start as root with its sandbox on.
    let line = format!(
        "chromium {flags} $([ $(id -u) = 0 ] && echo --no-sandbox) --user-data-dir=profile --virtual-time-budget=20000 --dump-dom \"file://$PWD/driven.html\""
    );
    let shown = sandbox.shell(&line).ok();
    let result = shown.rsplit("RESULT ").next().unwrap().split('<').next().unwrap();
    result.strip_suffix(" problems [] requests 0").expect(result).into()
}

#[test]
#[ignore = "needs chromium"]
fn buttons_and_keys_step_through_a_search() {
    let script = "
        one('#forward').click(); seen.push(having('queen'), having('attacked'));
        press('ArrowRight', one('#speed')); seen.push(text('#event'));
        press('ArrowRight', one('#forward')); seen.push(text('#event'));
        press('ArrowLeft'); seen.push(having('queen'));
        press('S'); seen.push(having('queen'));
        press('Home'); seen.push(press(' ', one('#end'))); await wait(1100); press(' '); await wait(1000); seen.push(one('#position').value);
        press('End'); seen.push(text('#tally'), document.querySelectorAll('.chart .reached').length)";
    assert_eq!(
        in_browser("trace 4", script),
        "0 / 1+2+3+4+5+8+10+12+15 / Place a queen on (1,2). Dead end: row 2 has no square left for a queen. / \
         Backtrack: lift the queen from (1,2). / 0+6 / 1+7+8+14 / false / 4 / Step 32 of 32. Nodes: 17. Solutions: 2. / 17"
    );
}

#[test]
#[ignore = "needs chromium"]
fn the_viewer_ends_with_the_true_count_or_the_solution() {
    let end = "press('End'); seen.push(...[...document.querySelectorAll('.tally, .event')].map((part) => part.textContent), having('queen').split('+').length)";
    let full = "--queen 0,1 --queen 1,3 --queen 2,0 --queen 3,2";
    for (line, expected) in [
        (
            "8 --solver permutation,csp".into(),
            &["Full boards: 46. Solutions: 92.", "Nodes: 1361. Solutions: 92."][..],
        ),
        ("4 --solver whole-board".into(), &["Full boards: 48. Solutions: 2."]),
        (format!("4 --solver propagate {full}"), &["Solutions: 1."]),
        ("10".into(), &["Nodes: 35539. Solutions: 724."]),
        ("20 --first".into(), &["A solution!", "Solutions: 1. / 20"]),
        ("30 --solver min-conflicts,hill-climb".into(), &["A solution!", "gives up"]),
    ] {
        assert_has(&in_browser(&format!("trace {line}"), end), expected);
    }
}

#[test]
#[ignore = "needs chromium"]
fn every_step_agrees_with_the_board() {
    // A line that is said to have one square left, or none, must look so. Pre-placed queens never move.
    let script = "
        const squares = [...one('#board').children];
        const open = (isIn) => squares.filter((square, index) => isIn(index >> 3, index & 7) && !square.matches('.attacked, .ruled-out, .blocked, .queen')).length;
        const claims = { forced: 0, dead: 0, broken: 0 };
        for (let step = 0; step < Number(one('#position').max); step++) {
            press('ArrowRight');
            const dead = text('#event').match(/Dead end: (row|column) (\\d)/);
            if (dead) { claims.dead++; claims.broken += open((row, column) => (dead[1] === 'row' ? row : column) == dead[2]) !== 0; }
            const forced = text('#event').match(/\\((\\d),(\\d)\\), the last open/);
            if (forced) {
                press('ArrowLeft');
                claims.forced++; claims.broken += open((row) => row == forced[1]) !== 1 && open((_, column) => column == forced[2]) !== 1;
                press('ArrowRight');
            }
            claims.broken += having('given') !== '27' || /(lift the|Place a) queen (on|from) \\(3,3/.test(text('#event'));
        }
        seen.push(claims.broken, claims.dead > 0, claims.forced > 0)";
    for (solver, expected) in [
        ("propagate", "0 / true / true"),
        ("csp:mrv+mac", "0 / true / false"),
        ("bitmask", "0 / true / false"),
    ] {
        assert_eq!(
            in_browser(&format!("trace 8 --queen 3,3 --block 0,1 --solver {solver}"), script),
            expected,
            "{solver}"
        );
    }
}

#[test]
#[ignore = "needs chromium"]
fn plots_and_tables_are_saved_and_curves_hidden() {
    let script = "
        const saved = {};
        HTMLAnchorElement.prototype.click = function () { saved[this.download.split('.').pop()] = decodeURIComponent(this.href); };
        seen.push(text('.verdict').slice(0, 2));
        const point = [...document.querySelectorAll('.point')].find((point) => point.checkVisibility());
        point.dispatchEvent(new FocusEvent('focusin', { bubbles: true })); seen.push(text('#value').split(':')[0]);
        [...one('.legend').children].find((toggle) => toggle.textContent === 'sat').click();
        document.querySelectorAll('.lead [data-save]').forEach((button) => button.click());
        seen.push(one('figure').querySelectorAll('.hidden').length);
        await wait(5000);
        seen.push(saved.svg.includes('>bitmask'), saved.svg.includes('>sat'), saved.png.slice(0, 27));
        seen.push(saved.csv.includes('n,bitmask,sat,count,verdict'), saved.tex.includes('n & bitmask & sat'))";
    assert_eq!(
        in_browser("compare --sizes 4..6 --solvers bitmask,sat --repeat 1 --timeout 60", script),
        "OK / bitmask, n = 4 / 2 / true / false / data:image/png;base64,iVBOR / true / true"
    );
}

#[test]
#[ignore = "needs chromium"]
fn a_phone_has_readable_plots_and_no_sideways_scrolling() {
    let fits = "seen.push(innerWidth, document.documentElement.scrollWidth <= innerWidth);";
    assert_eq!(on_screen(390, "trace 8 --solver bitmask,csp", fits), "390 / true");
    let script = "
        const labels = [...document.querySelectorAll('figure > svg text')].filter((label) => label.getBoundingClientRect().width > 0);
        seen.push(labels.length > 0 && labels.every((label) => 13 * Math.hypot(label.getScreenCTM().a, label.getScreenCTM().b) >= 12));
        const table = one('.lead .scrolls');
        table.scrollLeft = 999;
        seen.push(table.scrollLeft > 0, table.querySelector('tbody th').getBoundingClientRect().left >= 0);";
    assert_eq!(
        on_screen(390, "compare --sizes 4,5 --repeat 1 --timeout 60", &format!("{fits}{script}")),
        "390 / true / true / true / true"
    );
}

#[test]
#[ignore = "needs chromium"]
fn the_pointer_shows_the_nearest_point_and_a_hidden_curve_is_not_saved() {
    let script = "
        const points = [...document.querySelectorAll('.lead .wide .point')];
        const isShown = (point) => {
            const box = point.getBoundingClientRect();
            const place = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2, bubbles: true };
            document.elementFromPoint(place.clientX, place.clientY).dispatchEvent(new MouseEvent('mousemove', place));
            return text('#value').split('\\n').includes(point.ariaLabel);
        };
        one('.lead').scrollIntoView();
        seen.push(points.length > 100, points.filter((point) => !isShown(point)).length);
        let saved;
        HTMLAnchorElement.prototype.click = function () { saved = decodeURIComponent(this.href); };
        [...one('.legend').children].find((toggle) => toggle.textContent === 'sat').click();
        one('[data-save=\"pgf.tex\"]').click();
        await wait(100);
        seen.push(saved.includes('entry{sat}'), saved.includes('entry{sat-cubes}'))";
    let results = concat!(env!("CARGO_MANIFEST_DIR"), "/results/counting.csv");
    assert_eq!(on_screen(800, &format!("report {results:?}"), script), "true / 0 / false / true");
}

#[test]
#[ignore = "needs chromium"]
fn the_viewer_gives_reasons_and_the_steps_of_the_solver() {
    let start = "seen.push(text('#event'))";
    assert_has(
        &in_browser("trace 2 --block 0,0 --block 0,1", start),
        &["no first move", "row 0 has no square"],
    );
    assert_has(
        &in_browser(
            "trace 6 --solver csp:rows+mac",
            &format!("press('PageDown'); press('PageDown'); {start}"),
        ),
        &["Place a queen on (1,2). Inference rules out", "in this order: ("],
    );

    let statistics = Sandbox::new().run("first 8 --solver min-conflicts --stats").err;
    let steps = statistics.lines().find_map(|line| line.strip_prefix("steps: ")).unwrap();
    let end =
        in_browser("trace 8 --solver min-conflicts", "press('End'); seen.push(text('#tally'))");
    assert_has(&end, &[&format!("Steps of the search: {steps}.")]);
}

#[test]
#[ignore = "needs chromium"]
fn the_middle_of_every_point_shows_a_value() {
    let script = "
        one('figure').scrollIntoView();
        const points = [...one('figure > .wide').querySelectorAll('.point')].map((point) => point.getBoundingClientRect());
        seen.push(points.length, points.every((box) => document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).matches('.point')))";
    assert_eq!(
        in_browser("compare --sizes 6..8 --solvers array,column,dlx --repeat 1", script),
        "9 / true"
    );
}

#[test]
#[ignore = "needs chromium"]
fn every_dead_end_of_dlx_is_explained_and_a_lifted_queen_keeps_her_color() {
    let script = "
        const [{ frames }] = panels;
        const turns = frames.flatMap((frame, step) => frame.kind === 'place' && !frame.isSolved && frames[step + 1].kind === 'lift' ? [step] : []);
        seen.push(turns.length > 0 && turns.every((step) => (show(step), text('#event').includes('Dead end'))));
        seen.push(frames.every((frame, step) => frame.kind !== 'lift' || (show(step), one('.lifted').classList.contains('white') === (frame.queen.color === 0))))";
    for solver in ["dlx", "propagate"] {
        assert_eq!(
            in_browser(&format!("trace 6 --two-color --solver {solver}"), script),
            "true / true",
            "{solver}"
        );
    }
}
