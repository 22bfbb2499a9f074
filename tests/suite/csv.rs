//! A table gives the report of its rows as JSON, in any dialect, or an error that names a flag.

use serde_json::{Value, json};

use crate::formats::{assert_same, utf16};
use crate::support::*;

/// How a tool writes a table.
pub struct Writer {
    pub name: &'static str,
    pub has_header: bool,
    /// It can write any text in a field.
    pub is_exact: bool,
    delimiter: &'static str,
    null: &'static str,
    field: fn(&str) -> String,
    line_end: &'static str,
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

fn if_needed(text: &str, quote: fn(&str) -> String) -> String {
    if text.contains([',', '"', '\n']) { quote(text) } else { text.into() }
}

fn backslashed(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

const STANDARD: Writer = Writer {
    name: "standard",
    has_header: true,
    is_exact: true,
    delimiter: ",",
    null: "",
    field: |text| if_needed(text, quoted),
    line_end: "\n",
};
const BY_TABS: Writer = Writer { has_header: false, delimiter: "\t", null: "\\N", ..STANDARD };

pub const WRITERS: [Writer; 9] = [
    STANDARD,
    Writer { name: "SSMS", null: "NULL", line_end: "\r\n", ..STANDARD },
    Writer { name: "spaces before quotes", delimiter: ", ", field: quoted, ..STANDARD },
    Writer { name: "Spark and dsbulk", field: |text| if_needed(text, backslashed), ..STANDARD },
    Writer { name: "Data Factory", field: backslashed, line_end: "\r\n", ..STANDARD },
    Writer { name: "MySQL, enclosed", has_header: false, null: "\\N", field: backslashed, ..STANDARD },
    Writer { name: "MySQL", field: |text| text.replace('\\', "\\\\").replace('\n', "\\\n"), ..BY_TABS },
    Writer { name: "PostgreSQL", field: |text| text.replace('\\', "\\\\").replace('\n', "\\n"), ..BY_TABS },
    Writer { name: "bcp", is_exact: false, null: "", field: |text| text.into(), line_end: "\r\n", ..BY_TABS },
];

const NAMES: [&str; 4] = ["id", "shopId", "note", "price"];

/// `notes` are taken in turn.
pub fn rows(count: usize, notes: &[&str]) -> Vec<[Option<String>; 4]> {
    let row = |n: usize| {
        let price = n.is_multiple_of(3).then(|| format!("{n}.5"));
        [
            Some(format!("{n:06}")),
            Some(format!("shop-{}", n % 40)),
            Some(notes[n % notes.len()].into()),
            price,
        ]
    };
    (0..count).map(row).collect()
}

impl Writer {
    pub fn notes(&self) -> &'static [&'static str] {
        match self.is_exact {
            true => &["plain", "\"Best\" of all", "a, b", "one\ntwo", "C:\\new\\", "27\" é", "\"open"],
            false => &["plain", "\"Best\" of all", "a, b", "C:\\new\\", "27\" é", "\"open"],
        }
    }

    pub fn write(&self, rows: &[[Option<String>; 4]]) -> String {
        let header = self.has_header.then(|| NAMES.map(|name| Some(name.into())));
        let field = |value: &Option<String>| value.as_deref().map_or(self.null.into(), self.field);
        header
            .iter()
            .chain(rows)
            .map(|row| row.each_ref().map(field).join(self.delimiter) + self.line_end)
            .collect()
    }

    fn documents(&self, rows: &[[Option<String>; 4]]) -> Vec<Value> {
        let name = |column: usize| {
            if self.has_header { NAMES[column].into() } else { format!("column{}", column + 1) }
        };
        let document =
            |row: &[Option<String>; 4]| (0..4).map(|column| (name(column), json!(row[column]))).collect();
        rows.iter().map(document).map(Value::Object).collect()
    }
}

fn input(text: impl AsRef<[u8]>, flags: &[&str]) -> Report {
    Folder::new().with("data", text).report(&[&["data"], flags].concat())
}

fn paths(report: &Report) -> Vec<&str> {
    report.0["paths"].as_array().unwrap().iter().map(|path| path["path"].as_str().unwrap()).collect()
}

#[test]
fn each_databases_dialect_is_found() {
    for writer in WRITERS {
        let rows = rows(8000, writer.notes());
        assert_same(&writer.documents(&rows), vec![(writer.name, writer.write(&rows).into())]);
    }
}

#[test]
fn tables_as_databases_and_spreadsheets_save_them() {
    for count in [6, 20_000] {
        let rows: Vec<[String; 4]> = (0..count)
            .map(|n| {
                [
                    format!("{n:06}"),
                    format!("shop-{}", n % 40),
                    if n % 5 == 3 { "a, \"b\";\nc".into() } else { format!("{n}\" é") },
                    ["1,5", ""][n % 2].into(),
                ]
            })
            .collect();
        let documents = |names: [&str; 4]| -> Vec<Value> {
            let document = |row: &[String; 4]| {
                names
                    .iter()
                    .zip(row)
                    .map(|(name, field)| {
                        (name.to_string(), json!(Some(field).filter(|field| !field.is_empty())))
                    })
                    .collect()
            };
            rows.iter().map(document).map(Value::Object).collect()
        };
        let table = |separator: char, ending: &str| -> String {
            let quoted = |field: &String| {
                if field.contains([separator, '\n']) {
                    format!("\"{}\"", field.replace('"', "\"\""))
                } else {
                    field.clone()
                }
            };
            rows.iter()
                .map(|row| row.iter().map(quoted).collect::<Vec<_>>().join(&separator.to_string()) + ending)
                .collect()
        };
        assert_same(
            &documents(["id", "shopId", "note", "price"]),
            vec![
                ("commas", format!("id,shopId,note,price\n{}", table(',', "\n")).into()),
                (
                    "Excel's semicolons",
                    format!("\u{feff}sep=;\r\nid;shopId;note;price\r\n{};;;\r\n", table(';', "\r\n")).into(),
                ),
                (
                    "tabs in UTF-16",
                    utf16(&format!("id\tshopId\tnote\tprice\n{}", table('\t', "\n\n")), u16::to_le_bytes),
                ),
                (
                    "a title",
                    format!(
                        "Sales report\nExported on 1 May,,,\n,,,\nid,shopId,note,price\n{}",
                        table(',', "\n")
                    )
                    .into(),
                ),
                ("pipes at each end of line", format!("id|shopId|note|price|\n{}", table('|', "|\n")).into()),
            ],
        );
        assert_same(
            &documents(["column1", "column2", "column3", "column4"]),
            vec![("no header", table('\t', "\n").into())],
        );
    }
}

#[test]
fn rows_of_units_and_totals_are_not_documents() {
    let rows = "a,1.5\nb,2\nc,3\nd,4\n";
    let folder = Folder::new()
        .with("plain", format!("id,mass\n{rows}"))
        .with("sheet", format!("id,mass\n,kg\n{rows}Total,10.5\n,\n"));
    let report = folder.report(&["sheet"]);
    assert_says(&report.0["findings"], "row of totals");
    assert_eq!(report.substance(), folder.report(&["plain"]).substance());
    assert_eq!(folder.report(&["sheet", "--unwrap", "none"]).0["input"]["documents"], 6);
    let data = Folder::new().with("data", format!("id,mass\n,NA\n{rows}Total,heavy\n"));
    assert_eq!(data.report(&["data"]).0["input"]["documents"], 6);
}

#[test]
fn titles_and_notes_are_left_out_though_they_have_the_width_of_the_table() {
    for count in [5, 30_000] {
        for id in [|n| format!("C{n}"), |n: u32| ["Ann Lee", "Bo", "Cy Ray"][n as usize % 3].to_string()] {
            let rows: String = (0..count).map(|n| format!("{},shop-{},{n}.5\n", id(n), n % 7)).collect();
            let table = format!("client,shop,price\n{rows}");
            for (above, below) in [
                ("Sales report, north, first quarter\n", ""),
                ("Report:,Sales,2027-01-02\nMade by:,Ann,in May\n", ""),
                ("Sales,North,Draft\n,,\n", "\nSource: the ledger,,\n* Prices include tax\n"),
                (&"# made by a tool, at night\n".repeat(3), "Total,,99999999\nAverage,,7.5\n"),
                ("Sales,,May 2027\n\n", ",,99999999\n,,\n\"Filters:\nYear is 2027\",,\nConfidential,,\n"),
                (
                    "Who,Sale,Sale\n",
                    "Total,,99999999\nAll figures are rounded to the cent, by hand, in May\n",
                ),
            ] {
                let report = input(format!("{above}{table}{below}"), &[]);
                assert_eq!(report.substance(), input(&table, &[]).substance(), "{above}{below}");
            }
        }
    }
    let two_headers = "Id,Amount,When\nid,amount,day\n1,2.5,2027-01-02\n2,3.5,2027-01-03\n";
    assert_says(Folder::new().with("data", two_headers).refusal(&["data"]), "two rows at the top");
    assert_eq!(input(two_headers, &["--header", "yes"]).0["input"]["documents"], 3);
}

#[test]
fn subtotals_and_repeated_titles_are_left_out_and_a_second_table_is_an_error() {
    let part = "Sales,,\nid,shop,price\n1,a,2\n2,b,3\n3,a,4\nSubtotal,,9\n";
    assert_eq!(input(part.repeat(3), &[]).0["input"]["documents"], 9);
    let two_tables = "id,shop,price\n1,a,2\n2,b,3\n3,a,4\n\nshop,sales,mean\na,2,3\nb,1,3\n";
    assert_says(Folder::new().with("data", two_tables).refusal(&["data", "--skip-invalid"]), "second table");
    let by_pandas =
        ",,price,price\n,,sum,mean\nshop,city,,\na,Rome,1,2\nb,Oslo,3,4\nc,Bern,5,6\nd,Graz,7,8\n";
    assert_says(Folder::new().with("data", by_pandas).refusal(&["data"]), "names every column");
}

#[test]
fn a_header_that_names_few_columns_is_taken_when_the_user_says_so() {
    let report = input("land,,\nPeru,1,2\nChad,3,4\nFiji,5,6\n", &["--header", "yes"]);
    assert_eq!(
        (paths(&report), &report.0["input"]["documents"]),
        (vec!["/column2", "/column3", "/land"], &json!(3))
    );
}

/// Twelve rows, each made from its number.
fn under(top: &str, row: fn(usize) -> String) -> String {
    (0..12).fold(format!("{top}\n"), |text, n| text + &row(n) + "\n")
}

#[test]
fn a_top_that_can_be_read_two_ways_stops_the_run_and_names_its_flag() {
    let figures = |n| format!("Ann {},{n},0.{n},7,8", ["Lee", "Day", "Fox"][n % 3]);
    for (text, flag) in [
        (under("land,,,,", figures), "--header yes"),
        (under("Region,2023,,2024,\n,Q1,Q2,Q1,Q2", figures), "two rows"),
        (under("Bo Ray,TBD", |n| format!("Ann {},{n}", char::from(b'A' + n as u8))), "--header no"),
        (under(",qty,qty,sum,sum\n,low,top,low,top\nwho,,,,", figures), "two rows"),
        (under("who,a,b,c,d\nString,UInt32,Float64,UInt8,UInt8", figures), "two rows"),
        (under("id name n", |n| format!("{n} bo {n}")), "--delimiter ' '"),
    ] {
        assert_says(Folder::new().with("data", &text).refusal(&["data"]), flag);
    }
}

#[test]
fn odd_names_margins_and_dashes_for_units_give_the_table_that_was_meant() {
    for (text, names) in [
        (under(",16.5,17.25", |n| format!("{n},1,2")), &["/16.5", "/17.25", "/column1"][..]),
        (
            under("user,role", |n| format!("{},{}", ["user", "root"][n % 2], ["ab", "cd"][n / 6])),
            &["/role", "/user"],
        ),
        (under(",,\n,Report,\n,,\n,id,n", |n| format!(",{n},5")), &["/id", "/n"]),
        (under("| id | n |\n|----|---|", |n| format!("| {n} | 5 |")), &["/id", "/n"]),
        (under("# id,n", |n| format!("{n},5")), &["/id", "/n"]),
        (under("id,n\n-,-", |n| format!("{n},5")), &["/id", "/n"]),
    ] {
        let report = input(&text, &[]);
        let mut found = Vec::from_iter(paths(&report).iter().map(|path| path.replace('"', "")));
        found.sort();
        assert_eq!(found, names);
        assert_eq!(report.0["input"]["documents"], 12, "{text}");
    }
    let late = format!(",id,n\n{}x,1,5\n", ",1,5\n".repeat(300));
    assert_says(Folder::new().with("data", late).refusal(&["data"]), "give that column a name");
}

#[test]
fn a_row_of_data_that_could_pass_for_names_is_never_shown_when_redacting() {
    let rows: String = (0..40).map(|n| format!("Ann Lee{},{n},Rome\n", ["", "s"][n % 2])).collect();
    for stand_in in ["N/A", "TBD", "later"] {
        let folder = Folder::new().with("data", format!("Zelda Quist,{stand_in},Lima\n{rows}"));
        let outcome = folder.run(&["data", "--redact"]);
        assert!(
            !outcome.stdout.contains("Zelda") && (outcome.status == 0) == (stand_in == "N/A"),
            "{stand_in}"
        );
    }
}

#[test]
fn stray_quotes_are_seen_whatever_the_rows_start_with_and_however_the_writer_quotes() {
    let quoting = "\"Lee, Ann\",x,1\n".repeat(5000);
    for (head, joined) in [
        ("Ann Lee,x,1\n".repeat(9000), "Bo,\"Best,2\nCy Ray,y,3\nDi Poe,27\",4\n"),
        (quoting, "Bo,\"Best,2\nCy,27\",3\n"),
    ] {
        let folder = Folder::new().with("data", format!("name,note,n\n{head}{joined}Ed,z,5\n"));
        assert_says(folder.refusal(&["data"]), "could each be a row");
    }
}

#[test]
fn rulers_footers_and_columns_of_types_are_not_data() {
    let documents = [("1", "a"), ("2", "b"), ("3", "a")].map(|(id, shop)| json!({"id": id, "shop": shop}));
    let sqlcmd = "id ,shop\r\n---,----\r\n  1,a   \r\n  2,b   \r\n  3,a   \r\n\r\n(3 rows affected)\r\n";
    assert_same(
        &documents,
        vec![
            ("sqlcmd", sqlcmd.into()),
            ("psql", " id | shop\n----+------\n  1 | a\n  2 | b\n  3 | a\n(3 rows)\n".into()),
            ("Storage Explorer", "id,shop,shop@type\n1,a,String\n2,b,\n3,a,\n".into()),
            ("joined files", "id,shop\n1,a\n2,b\n\u{feff}id,shop\n3,a\n".into()),
        ],
    );
    let findings = input(sqlcmd, &[]).0["findings"].to_string();
    for said in ["commas between fields", "a row of dashes", "1 line below the table"] {
        assert_says(&findings, said);
    }
}

#[test]
fn rows_that_do_not_add_up_are_an_error() {
    let ragged = format!("id\tnote\tn\n{}", "1\ta\t2\n1\ta\t2\n1\ta\nb\t2\n".repeat(9));
    for (text, cause) in [
        (" id | note\n----+------\n  1 | a   +\n    | b\n  2 | c\n(2 rows)\n", "footer says 2"),
        ("id,shop\n1,a\n2,b\nshop,id\nc,3\n", "another order"),
        ("name\nSmith, Ann\nLee, Bo\nRay, Cy\n", "lone column"),
        (&ragged, "line 4"),
    ] {
        assert_says(Folder::new().with("data", text).refusal(&["data"]), cause);
    }
}

#[test]
fn rows_that_only_look_like_furniture_are_data_and_empty_ones_are_counted() {
    for (text, documents) in [
        ("name,n\na,500\nb,700\nTotal,77\n", 3),
        ("name,n\n,absent\na,1\nb,2\nc,3\n", 4),
        ("Full Name,Total Due\nBo,pending\nAnn,1\nCy,2\nDi,3\nEd,4\nFay,5\n", 6),
        ("land,city,n\nPeru,Lima,1\nChad,Abeche,2\nUnited States Minor Outlying Islands,,\n", 3),
        ("id,day,n\n(not set),(not set),\n1,2027-01-01,1\n2,2027-01-02,2\n3,2027-01-03,3\n", 4),
        ("sku,note,n\nA1,,500\nA2,x,700\nA3,,900\nTotal,,77\nGift card for staff,,\n", 5),
        ("9E,Able Inc.\nAA,Baker Inc.\nB6,Cole\nDL,Dale\nEV,Eddy\nF9,Ford\nHA,Gale\nMQ,Hale\nUA,Ives\n", 9),
        ("title,year,stars\nUp,2009,4\nHer,2013,5\nJaws,1975,3\nDune: Part Two,,\n*NSYNC,,\n", 5),
        ("firm,trade,staff\nAbe,oil,4\nBix,tea,5\nMax,,31\nSmith and Sons Holding Co.,retail,\n", 4),
        ("code,who,where\n1,Ann,Rome\n2,Bo,Oslo\nNot assigned,Cy,Bern\n", 3),
        ("name,n\na,\"9,200\"\nb,-5\nc,7\n,950\n", 4),
        ("sex,n\nMale,1\nMale,2\nFemale,3\nFemale,2\nTotal,4\nTotal,9\n", 6),
        ("text,n\nIt is all fine.,1\nWe like it well.,2\nBad,3\nIt came late but in one piece.,\n", 4),
        ("name,address,n\nAnn,1 Elm Row,1\nBo,\"5 Main St, Apt 2\nSpringfield, IL\",2\n", 2),
        ("size,n\nXL,\n38,1\n40,2\n42,3\n", 4),
        ("land,1960,1970,1980\nPeru,1,2,3\nChad,4,5,6\n", 2),
        ("sex,n\nMale,1\nFemale,2\nTotal,3\nMale,4\nFemale,5\nTotal,9\n", 6),
        ("meter,1,2,3,4,5,6\nM0,9,4,7,1,0,3\nM1,8,1,3,4,1,0\n", 2),
        ("Row Labels,2022,2023,Grand Total\nRome,1,2,3\nOslo,4,4,8\n", 2),
        ("Staff list,,Printed in May\n,,\nname,city,team\nAnn,Rome,a\nBo,Oslo,b\n", 2),
        ("city,n\nRome,1\nOslo,2\nBern,3\nNew York,\n", 4),
        ("title,year\nUp,2009\nHer,2013\nJaws,1975\nStar Wars: The Last Jedi,2017\n", 4),
        ("id\n1\n\"\"\n3\n", 3),
        ("country,2019,2020\nfr,1,2\nde,3,4\n", 2),
        ("red\nblue\nred\nblue\nred\n", 5),
        (",value\n0,5\n1,7\n", 2),
        ("id,review,stars\n1,fine,4\n2,\"Good box, fast.\nWorks well, thanks.\",5\n3,bad,1\n", 3),
        ("id,address\n1,\"1 Elm Row\nYork, UK\"\n2,\"2 Oak Way\nBath, UK\"\n3,\n", 3),
        ("comment\nIt came late but whole.\n", 1),
        ("id,0,1,2\na,0.5,0.1,0.2\nb,0.5,0.1,0.3\n", 2),
        ("name,type\nid,int\nname,text\nmail,text\n", 3),
        (",0,1\n0,5,6\n1,7,8\n", 2),
        ("country,1/22/20,1/23/20\nfr,1,2\nde,3,4\n", 2),
    ] {
        assert_eq!(input(text, &[]).0["input"]["documents"], documents, "{text}");
    }
    assert_says(&input("a,b\n1,2\n,\n,\n3,4\n", &[]).0["findings"], "2 rows with nothing");
    assert_says(&input("id\n1\n\n2\n3\n", &[]).0["findings"], "1 row with nothing");
}

#[test]
fn spaces_are_trimmed_only_if_one_follows_each_delimiter() {
    let values = |text: &str| input(text, &["--header", "no"]).path("/column2")["distinct"]["value"].clone();
    assert_eq!([values("1, a\n2,a \n"), values("\"1, 2\",a\n2,a \n")], [1, 2]);
}

#[test]
fn parts_with_no_header_take_the_first_files() {
    let folder = Folder::new().with("in/a", "id,n\n1,2\n3,4\n").with("in/b", "5,6\n7,8\n");
    assert_eq!(paths(&folder.report(&["in"])), ["/id", "/n"]);
}

#[test]
fn what_first_shows_beyond_the_head_is_an_error_that_names_its_flag() {
    let plain = STANDARD.write(&rows(5000, &["plain"]));
    let cases: [(&str, &[&str], u32); 4] = [
        ("a,b,\"say \\\"hi\\\"\",1\n", &["--escape", "\\"], 1),
        ("a,b,\"Best,1\na,b,c,1\na,b,27\" wide,1\n", &["--quote", "none"], 3),
        ("a,b,\"Best,1\na,b,27\",1\n", &["--quote", "none"], 2),
        ("a,b,\"Best,1\na,b,27\",1\n", &["--quote", "\""], 1),
    ];
    for (rest, flags, more) in cases {
        let folder = Folder::new().with("data", plain.clone() + rest);
        let message = folder.refusal(&["data"]);
        assert!(message.contains("line 5002") && message.contains(flags[0]), "{message}");
        assert_eq!(folder.report(&[&["data"], flags].concat()).0["input"]["documents"], 5000 + more);
        if more > 1 {
            assert_says(folder.refusal(&["data", "--skip-invalid"]), "line 5002");
        }
    }
}

#[test]
fn null_is_an_empty_field_or_a_bare_word_and_the_words_can_be_stated() {
    let text = "id,code\n1,NULL\n2,\"NULL\"\n3,\\N\n4,NA\n5,\n6,\0\n";
    let nulls = |flags: &[&str]| input(text, flags).path("/code")["null"].clone();
    assert_eq!([nulls(&[]), nulls(&["--null", "NA"]), nulls(&["--null", ""])], [3, 2, 1]);
}

#[test]
fn a_mark_inside_values_is_not_the_delimiter_and_any_can_be_stated() {
    let table = |row: fn(u32) -> String| (0..50).map(|n| row(n) + "\n").collect::<String>();
    for (text, flags, width) in [
        (table(|n| format!("{n}\t{{\"a\": {n}, \"b\": 1, \"c\": 2}}")), &[][..], 2),
        (table(|n| format!("{n},C{n},x;y;z;w")), &[], 3),
        (table(|n| format!("C{n};{n},5;2,25;a")), &[], 4),
        (table(|n| format!("{n},5;1,25")), &[], 2),
        (table(|n| format!("{n}~a b~c")), &[], 3),
        (table(|n| format!("'{n}','a,b'")), &[], 2),
        (table(|n| format!("{n}\x01a,b")), &["--delimiter", "\\x01"], 2),
        (table(|n| format!("{n},'a,b'")), &["--quote", "'"], 2),
    ] {
        let report = input(&text, flags);
        assert_eq!((paths(&report).len(), &report.0["input"]["documents"]), (width, &json!(50)), "{text}");
    }
    assert_says(Folder::new().with("data", "a\n").refusal(&["data", "--delimiter", "x"]), "not a letter");
}

#[test]
fn a_first_row_of_values_is_no_header_and_a_doubtful_one_is_said_to_be() {
    for first in
        ["{69e45032-160f-4d72-b44f-148681124d9c},x", "ann@example.com,x", "2027-01-02T03:04:05Z,x", "\\N,x"]
    {
        assert_eq!(paths(&input(format!("{first}\nk,y\nl,z\n"), &[])), ["/column1", "/column2"], "{first}");
    }
    let words = "ann,rome\nbob,oslo\ncyd,bern\n";
    assert_says(&input(words, &[]).0["findings"], "nothing shows it");
    assert_says(Folder::new().with("data", words).refusal(&["data", "--redact"]), "--header");
    assert_eq!(input("full name\nAnn 1\nBob 2\nCyd 3\n", &[]).0["input"]["documents"], 3);
    assert_eq!(input("id,log\n1,\"\n{\"\"a\"\":1}\n{\"\"b\"\":2}\"\n2,x\n", &[]).0["input"]["documents"], 2);
}

#[test]
fn a_header_comes_again_however_it_is_quoted_and_totals_in_any_language_are_left_out() {
    let rows = |n| format!("{n},{n}");
    let joined = under("id,n", rows) + &under("\"id\",\"n\"", rows);
    assert_eq!(input(joined, &[]).0["input"]["documents"], 24);
    for label in ["All", "Total general", "Итого", "合計"] {
        assert_eq!(
            input(format!("{}{label},66\n", under("id,n", rows)), &[]).0["input"]["documents"],
            12,
            "{label}"
        );
    }
}

#[test]
fn a_last_part_of_one_row_is_data_like_the_parts_before_it() {
    let row = |n: usize| format!("{},{}", ["Ann", "Bo"][n % 2], ["North", "South"][n / 6]);
    let folder = Folder::new()
        .with("parts/xaa", under("customer,region", row))
        .with("parts/xab", under("Ann,North", row))
        .with("parts/xac", "Bo,South\n");
    let report = folder.report(&["parts"]);
    assert_eq!((paths(&report), &report.0["input"]["documents"]), (vec!["/customer", "/region"], &json!(26)));
}

#[test]
fn a_label_and_a_name_over_data_are_not_shown_when_redacting() {
    let text = under("Customer:,Jon Quist", |n| format!("2027-01-{},{n}.5", 10 + n));
    assert_says(Folder::new().with("data", text).refusal(&["data", "--redact"]), "--header");
}
