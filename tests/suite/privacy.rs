//! A report shows a value only if it is plainly harmless, and with `--redact` nothing of the data. Every value here
//! is made up.

use serde_json::{Value, json};

use crate::reports::{FORMATS, keyed_by};
use crate::stories::*;
use crate::support::*;

type Spelling = fn(u32) -> String;

const NAMES: [&str; 8] = ["ann", "bob", "cyd", "dev", "eli", "flo", "gus", "hal"];

fn name(number: u32) -> String {
    format!("{}{}", NAMES[number as usize % 8], NAMES[number as usize / 8 % 8])
}

fn hex(number: u32) -> String {
    format!("{:024x}", u128::from(number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835) >> 32)
}

fn largest(property: &str, spell: Spelling) -> Value {
    let report = advise(&keyed_by(property, spell), &["--key", property]);
    report.key(&format!("/{property}"))["largest"]["values"][0].clone()
}

#[test]
fn secrets_numbers_and_names_are_masked_under_any_property() {
    let anywhere: [Spelling; 10] = [
        |n| format!("A_4111_1111_1111_{n:04}"),
        |n| format!("{n} Maple Street"),
        |n| format!("demo_live_{}", hex(n)),
        |n| format!("Bearer demo.{}.{}", hex(n), hex(n + 1)),
        |n| format!("4111 1111 1111 {n:04}"),
        |n| format!("123-45-{n:04}"),
        |n| format!("44770090{n:04}"),
        |n| format!("USER#{}", name(n)),
        |n| format!("{}{n}", name(n)),
        |n| format!("{n} {} Road", name(n)),
    ];
    let by_name: [(&str, Spelling); 12] = [
        ("sessionId", hex),
        ("f1", |n| format!("{}", 100_000 + n)),
        ("tenantId", |n| format!("acme#USER#{}", name(n))),
        ("apiKey", hex),
        ("f1", hex),
        ("passportId", |n| format!("X{n:05}")),
        ("pin", |n| format!("{n:04}")),
        ("last4", |n| format!("{n:04}")),
        ("doorCode", |n| format!("{n:04}")),
        ("deviceName", |n| format!("{}'s phone", name(n))),
        ("patient", name),
        ("tenantId", |n| format!("t1#{}@example.com", name(n))),
    ];
    let cases =
        anywhere.into_iter().flat_map(|spell| ["f1", "pk", "userId"].map(|property| (property, spell)));
    for (property, spell) in cases.chain(by_name) {
        assert_eq!(largest(property, spell), "***", "{property}: {}", spell(1));
    }
}

#[test]
fn ids_codes_slugs_and_kinds_are_shown() {
    let cases: [(&str, Spelling); 7] = [
        ("f1", |n| format!("dev-{n}")),
        ("postId", hex),
        ("userId", |n| format!("{}", 12_345_600 + n)),
        ("pk", |n| format!("TENANT#7#USER#{}", hex(n))),
        ("tenant", |n| format!("{}-corp", name(n))),
        ("status", name),
        ("day", |n| time(i64::from(n) * DAY)[..10].into()),
    ];
    for (property, spell) in cases {
        assert_ne!(largest(property, spell), "***", "{property}: {}", spell(1));
    }
}

#[test]
fn personal_values_are_masked_by_default_and_all_values_on_request() {
    let cases = [
        (keyed_by("who", |n| format!("secret{n}@example.com")), &[][..]),
        (keyed_by("who", |n| format!("secret-{n}")), &["--redact"]),
    ];
    for (documents, flags) in cases {
        let folder = Folder::of(&documents);
        let args =
            ["data", "--key", "who", "--key", "who,id", "--size", "1TB", "--writes", "9000", "--ru", "50000"];
        let shown = folder.report(&[&args[..], &["--show-personal"]].concat());
        let hash = shown.key("/who")["largest"]["epk"].as_str().unwrap();
        assert_says(&shown.key("/who")["largest"]["values"], "secret");
        for format in FORMATS {
            let text = folder.run(&[&args[..], flags, &["-f", format]].concat()).stdout;
            assert!(
                text.contains("/who") && !text.contains("secret") && !text.contains(hash),
                "{format} {flags:?}"
            );
        }
    }
}

#[test]
fn a_file_that_is_named_for_a_person_is_masked_and_one_that_is_numbered_is_not() {
    for (file, is_shown) in
        [("4111111111111111", false), ("ssn_123-45-6789", false), ("part-00017-20270102030405", true)]
    {
        let folder = Folder::new().with(&format!("in/{file}.jsonl"), "{\"id\":}\n{}\n");
        assert_eq!(
            folder.run(&["in", "--skip-invalid", "-f", "json"]).stdout.contains(file),
            is_shown,
            "{file}"
        );
    }
}

#[test]
fn a_few_records_under_their_names_and_the_way_to_a_list_are_redacted() {
    let by_name = Value::Object((0..4).map(|n| (name(n), json!({"age": n, "city": "x"}))).collect());
    let listed = json!({name(0): {"orders": Vec::from_iter((0..30).map(|n| json!({"id": n})))}});
    for document in [json!({"id": 1, "users": by_name}), listed] {
        let text = Folder::of(&[document]).run(&["data", "--redact", "-f", "json"]).stdout;
        assert!(text.contains("/id") && !text.contains(&name(0)), "{text}");
    }
}

#[test]
fn names_that_are_data_are_left_out() {
    let documents = generate(1, 500, |_, n| {
        let (address, key) = (format!("{}@example.com", name(n % 20)), name(n % 20));
        json!({"id": n, "shop": n % 9, "mail": {address: 1}, "keys": {format!("example.com_{0}{0}{0}", hex(0)): 1}, "roles": {key: {"shopId": n}}})
    });
    let folder = Folder::new().with(&format!("in/{0}/who={0}/{0}.jsonl", name(1)), lines(&documents));
    let folder =
        folder.with(&format!("in/_{}", name(1)), "").with(&format!("in/{}", name(2)), "{\"id\":}\n{}\n");
    for format in FORMATS {
        let run = |flags: &[&str]| {
            folder.run(&[&["audit", "in", "--skip-invalid", "-f", format], flags].concat()).stdout
        };
        assert!(!run(&[]).contains("example.com"), "{format}");
        let redacted = run(&["--redact"]);
        assert!(redacted.contains("(file ") && (0..20).all(|n| !redacted.contains(&name(n))), "{redacted}");
    }
    let named = format!("/roles/{}/shopId", name(3));
    assert_eq!(folder.report(&["in", "--skip-invalid", "--redact", "--key", &named]).path(&named)["null"], 0);
}

#[test]
fn a_small_map_whose_keys_are_each_in_most_documents_is_left_out_when_redacting() {
    let votes = |n: usize| {
        let voters = ["quist", "okafor", "lindqvist", "mbeki"]
            .into_iter()
            .enumerate()
            .filter(|(place, _)| *place != n % 4);
        serde_json::Map::from_iter(voters.map(|(_, name)| (name.to_string(), json!(1))))
    };
    let documents = Vec::from_iter((0..100).map(|n| json!({"id": n.to_string(), "votes": votes(n)})));
    assert!(!advise(&documents, &["--redact"]).0.to_string().contains("okafor"));
}
