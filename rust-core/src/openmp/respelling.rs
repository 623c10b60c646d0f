//! However a directive is spelled, its record is the same.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const DIRECTIVES: [&str; 5] = [
    "parallel do private ( i , j ) schedule ( static , f ( 2 ) ) ordered",
    "target teams distribute parallel do simd map ( to : a ( 1 : n ) ) nowait",
    "declare simd ( f ) notinbranch aligned ( a )",
    "atomic seq_cst read",
    "cancellation point do",
];

fn fortran(text: &str, form: Form) -> Vec<Construct> {
    scan_fortran("a", text.as_bytes(), form, &|_, _| Ok(None)).unwrap()
}

/// Puts a chosen gap after each word, and chooses each word's case.
fn respelled(directive: &str, gaps: &[&str], choices: &[usize], is_fortran: bool) -> String {
    let word = |(word, choice): (&str, &usize)| {
        let word = if is_fortran && choice % 2 == 1 { word.to_uppercase() } else { word.to_owned() };
        word + gaps[choice / 2 % gaps.len()]
    };
    directive.split(' ').zip(choices).map(word).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_record_does_not_depend_on_spelling(which in 0..DIRECTIVES.len(), choices in prop::collection::vec(0..60usize, 30)) {
        let directive = DIRECTIVES[which];
        let expected = fortran(&format!("!$omp {directive}"), Form::Free);
        prop_assert!(expected[0].clauses.iter().all(|it| table::TABLE.clauses.iter().any(|(name, _)| *name == it.clause)));

        let gaps = ["", " ", "\t ", " & ! caf\u{e9}\r\n! note\n  !$OMP ", "&\n!$omp&"];
        let free = format!("  !$Omp {} \n", respelled(directive, &gaps, &choices, true).trim_end_matches("&\n!$omp&"));
        prop_assert_eq!(&fortran(&free, Form::Free), &expected, "{}", free);

        let fixed = respelled(directive, &["", "\nc comment\n*$OMP+", "\n!$omp1  ", " "], &choices, true);
        let fixed = format!("C$OMP {fixed}");
        prop_assert_eq!(&fortran(&fixed, Form::Fixed { columns: 132 }), &expected, "{}", fixed);

        let in_c = directive.replace(" do", " for");
        let respelled = respelled(&in_c, &[" ", "\t", " /* ) */ ", " \\\r\n "], &choices, false);
        let scan = |text: &str| scan_c("a", format!("# pragma  omp {text}\n;").as_bytes()).unwrap();
        prop_assert_eq!(scan(&respelled), scan(&in_c));
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let deep = "#pragma omp task\n".repeat(100_000);
    assert_eq!(
        scan_c("a", deep.as_bytes()).unwrap_err(),
        "a:501: constructs and statements nest too deep; the limit is 500"
    );
    let long = "!$omp a &\n".repeat(MAX_DIRECTIVE_BYTES / 3);
    assert!(scan_fortran("a", long.as_bytes(), Form::Free, &|_, _| Ok(None)).unwrap_err().contains("too many bytes"));
}
