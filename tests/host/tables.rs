use btlang::{Program, host_enum};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Plan {
    Fight,
    Flee,
    Rest,
}
host_enum!(Plan { Fight, Flee, Rest });

fn program() -> Program {
    Program::parse(
        "enum Plan { rest, flee, fight }
         scale Level 0 .. 1 { low, high }
         scale Curved 0 .. 1 { near = gaussian(0, 0.5) }
         rules plan(health: Level, armed: bool, last: Plan) -> Plan {
           | health | armed | last  | then  |
           | low    | -     | -     | flee  |
           | high   | true  | fight | fight |
           else rest
         }
         rules closeness(x: Curved) -> float { if x is near then x; if x is not near then 0 }",
    )
    .unwrap()
}

#[test]
fn a_table_pairs_members_by_name_both_ways() {
    let plan = program().table::<(f32, bool, Plan), Plan>("plan").unwrap();
    let rows = [
        (0.2, true, Plan::Fight),
        (0.9, true, Plan::Fight),
        (1.0, false, Plan::Fight),
        (1.0, true, Plan::Rest),
    ];
    let mut batch = [Plan::Flee; 4];
    plan.evaluate_batch(&rows, &mut batch);
    assert_eq!(batch, [Plan::Flee, Plan::Fight, Plan::Rest, Plan::Rest]);
    assert_eq!(rows.map(|row| plan.evaluate(row)), batch);
}

#[test]
fn a_table_with_curves_has_a_batch_too() {
    let closeness = program().table::<[f64; 1], f64>("closeness").unwrap();
    let (rows, mut batch) = (std::array::from_fn::<_, 40, _>(|index| [index as f64 / 40.0]), [0.0; 40]);
    closeness.evaluate_batch(&rows, &mut batch);
    assert_eq!(rows.map(|row| closeness.evaluate(row)), batch);
    assert!((batch[20] - 0.5 * (-0.5f64).exp()).abs() < 1e-12);
}

#[test]
fn a_handle_must_fit_its_table() {
    let errors = [
        program().table::<(f64, bool, Plan), Plan>("plon").unwrap_err(),
        program().table::<(f64, bool), Plan>("plan").unwrap_err(),
        program().table::<(f64, bool, Plan), f32>("plan").unwrap_err(),
        program().table::<[f64; 3], Plan>("plan").unwrap_err(),
    ];
    assert_eq!(
        errors.map(|errors| errors.iter().next().unwrap().code()),
        ["unknown-name", "link", "link", "link"]
    );
}
