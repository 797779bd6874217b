use super::{attempt, show, texts};

const TABLES: &str = "
enum Stance { fight, hide }
enum Weather { clear, rain, fog }
scale Level 0 .. 100 { low, high }
rules stance(armed: bool, health: Level, fear: Level, weather: Weather) -> Stance {
  if health is low or fear is high or armed is false or weather is fog then hide
  if health is high and fear is low and armed is true and weather is not fog then fight
}
rules sum(x: Level, y: Level) -> float { if x is low or x is high then x + 2 * y }
rules inverse(x: Level) -> float { if x is low or x is high then 1 / x }
rules speed(weather: Weather) -> float { if weather is fog then 2.5; else 7 }
tree main { wait }";

/// What stands to the right of a text plot's left side, from the top.
fn rows(plot: &str) -> Vec<&str> {
    plot.lines().filter_map(|line| Some(line.split_once(['│', '┤'])?.1)).collect()
}

#[test]
fn a_decision_map_has_its_first_input_across_and_its_second_up() {
    let plot = show(TABLES, "--name stance --at armed=true");
    assert!(plot.starts_with("rules stance\nat armed = true, weather = clear\n\nfear\n"), "{plot}");
    // A tie goes to the first rule.
    let (afraid, calm) = ("h".repeat(61), "h".repeat(31) + &"f".repeat(30));
    assert_eq!(rows(&plot), [vec![afraid; 9], vec![calm; 8]].concat());
    assert!(plot.ends_with("f  fight\nh  hide\n"));
}

#[test]
fn a_picture_names_each_region_inside_it() {
    let texts = texts(&show(TABLES, "--name stance --at armed=true --as svg"));
    let places = |name: &str| -> Vec<(f64, f64)> {
        texts.iter().filter(|(text, ..)| text == name).map(|&(_, x, y)| (x, y)).collect()
    };
    // The legend comes first, and the ticks across before those up.
    let (fight, hide) = (places("fight")[1], places("hide")[1]);
    let (right, below) = (places("60")[0].0, places("40")[1].1);
    assert!(fight.0 > right && fight.1 > below, "{texts:?}");
    assert!(hide.0 < right && hide.1 < below, "{texts:?}");
}

#[test]
fn bools_and_enums_can_be_plotted_over() {
    let plot = show(TABLES, "--name stance --over weather,armed --at health=90,fear=1e1");
    assert_eq!(rows(&plot), [" ffffff ffffff hhhhhh", " hhhhhh hhhhhh hhhhhh"]);
    let plot = show(TABLES, "--name speed");
    assert_eq!(rows(&plot), [" BBBBBB BBBBBB AAAAAA"]);
    assert!(plot.ends_with("A  2.5\nB  7\n"), "{plot}");
}

#[test]
fn a_surface_is_cut_into_bands_at_round_numbers() {
    let plot = show(TABLES, "--name sum");
    assert!(plot.contains("\nA  0 .. 50\n") && plot.ends_with("\nF  250 .. 300\n"), "{plot}");
    assert_eq!(rows(&plot)[0], "E".repeat(30) + &"F".repeat(31));
    assert_eq!(rows(&plot)[16], "A".repeat(30) + &"B".repeat(30) + "C");
}

#[test]
fn a_number_over_one_input_is_a_curve() {
    let plot = show(TABLES, "--name sum --over y --at x=50");
    assert!(plot.contains("250 ┤") && plot.contains(" 50 ┤"), "{plot}");
    let full = |row: &&str| row.matches('█').count();
    assert!(rows(&plot).windows(2).all(|pair| full(&pair[0]) < full(&pair[1])), "{plot}");
}

#[test]
fn a_spike_between_two_samples_still_shows() {
    let source = "scale S 0 .. 1000 { spike = triangle(503, 503.01, 503.02), rest = rising(0, 1000) }";
    assert_eq!(rows(&show(source, "--name S"))[0], " ".repeat(30) + "█");
}

#[test]
fn extreme_and_flat_numbers_give_sound_pictures() {
    let source = format!(
        "{TABLES}
        scale Tiny 0 .. 1e-300 {{ none_, some }}
        rules huge(x: Level, y: Level) -> float {{ if x is low or x is high then (x - y) * 1e307 }}
        rules flat(x: Level) -> float {{ if x is low then 0.1; if x is high then 0.1 }}"
    );
    for name in ["Tiny", "huge", "huge --over x", "flat", "inverse", "speed"] {
        let svg = show(&source, &format!("--as svg --name {name}"));
        assert!(texts(&svg).len() > 4 && !svg.contains("NaN") && !svg.contains(" inf"), "{name}");
        assert!(!rows(&show(&source, &format!("--name {name}"))).is_empty());
    }
    assert!(show(&source, "--name flat").ends_with("\n\nA  0.1\n"));
    assert!(show(&source, "--name huge").ends_with("?  not finite\n"));
}

#[test]
fn a_costly_table_is_sampled_coarsely_and_says_so() {
    // Its rules are long but soon ruled out, which keeps this test quick.
    let rule = format!("if {}y is high then 1\n", "x is edge and ".repeat(400));
    let source = format!(
        "scale S 0 .. 1 {{ high = rising(0, 1), edge = rising(0.999, 1) }}
        rules big(x: S, y: S) -> float {{ {} else 0.5 }}",
        rule.repeat(250)
    );
    let plot = show(&source, "--name big");
    assert!(plot.contains("sampled at only 405 points"), "{plot}");
}

#[test]
fn mistakes_in_the_flags_are_named() {
    for (flags, status, message) in [
        ("--name stanse", 1, "did you mean `stance`?"),
        ("--name stance --over helth", 2, "did you mean `health`?"),
        ("--name stance --at mood=1", 2, "choose `armed`, `health`, `fear` or `weather`"),
        ("--name stance --at weather=rian", 2, "did you mean `rain`?"),
        ("--name stance --at armed=1", 2, "choose `false` or `true`"),
        ("--name stance --at fear=101", 2, "from 0 to 100, not `101`"),
        ("--name stance --at fear=nan", 2, "from 0 to 100"),
        ("--name stance --at fear=1,5", 2, "`5` has no `=`"),
        ("--name stance --over fear --at fear=1", 2, "`fear` is named twice"),
        ("--name stance --over fear,health,armed", 2, "one or two"),
        ("--name inverse --at x=1", 2, "no input left"),
        ("--name stance --as mermaid", 2, "`--as text` or `--as svg`"),
        ("--name Level --as dot", 2, "`--as text` or `--as svg`"),
        ("--over fear", 2, "`main` is not one"),
    ] {
        let outcome = attempt(TABLES, flags);
        assert!(outcome.status == status && outcome.err.contains(message), "{flags}: {outcome:?}");
    }
}
