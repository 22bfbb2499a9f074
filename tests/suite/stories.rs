//! Made-up data sets with known answers.

use rand::RngExt;
use rand::rngs::StdRng;
use serde_json::{Value, json};

use crate::support::rng;

pub const START: i64 = 1_735_689_600;
pub const DAY: i64 = 86_400;
pub const GB: f64 = (1u64 << 30) as f64;

#[derive(Clone, Copy, Debug)]
pub enum Names {
    English,
    Spanish,
    None,
}

/// How a story spells its property names and its ids.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    pub names: Names,
    pub has_integer_ids: bool,
}

pub const PLAIN: Spelling = Spelling { names: Names::English, has_integer_ids: false };

pub fn spellings() -> impl Iterator<Item = Spelling> {
    [Names::English, Names::Spanish, Names::None]
        .into_iter()
        .flat_map(|names| [false, true].map(|has_integer_ids| Spelling { names, has_integer_ids }))
}

impl Spelling {
    fn id(self, kind: &str, number: u32) -> Value {
        if self.has_integer_ids { number.into() } else { format!("{kind}-{number}").into() }
    }

    /// Each field is its English name, its Spanish name and its value.
    fn document<const N: usize>(self, fields: [(&str, &str, Value); N]) -> Value {
        let named = (1..).zip(fields).map(|(place, (english, spanish, value))| match self.names {
            Names::English => (english.into(), value),
            Names::Spanish => (spanish.into(), value),
            Names::None => (format!("f{place}"), value),
        });
        Value::Object(named.collect())
    }
}

/// The key made of a document's properties at these places, counted from 1.
pub fn key_at(document: &Value, places: &[usize]) -> String {
    let names: Vec<&String> = document.as_object().unwrap().keys().collect();
    places.iter().map(|place| format!("/{}", names[place - 1])).collect::<Vec<_>>().join(",")
}

pub fn skewed(rng: &mut StdRng, most: u32) -> u32 {
    f64::from(most + 1).powf(rng.random()) as u32
}

pub fn log_uniform(rng: &mut StdRng, least: f64, most: f64) -> f64 {
    least * (most / least).powf(rng.random())
}

pub fn time(seconds: i64) -> String {
    jiff::Timestamp::from_second(START + seconds).unwrap().to_string()
}

fn money(rng: &mut StdRng) -> Value {
    json!(f64::from(rng.random_range(100..90_000)) / 100.0)
}

fn pick(rng: &mut StdRng, words: &[&str]) -> Value {
    words[skewed(rng, words.len() as u32) as usize - 1].into()
}

/// Tenant 1 has a third of the documents.
pub fn events(spelling: Spelling, count: u32) -> Vec<Value> {
    let rng = &mut rng(1);
    let event = |number| {
        let (tenant, users) = if rng.random_bool(0.33) { (1, 900) } else { (rng.random_range(2..80), 40) };
        spelling.document([
            ("id", "id", spelling.id("event", number)),
            ("tenantId", "inquilino", spelling.id("tenant", tenant)),
            ("userId", "idUsuario", spelling.id("user", tenant * 1000 + rng.random_range(0..users))),
            ("type", "tipo", pick(rng, &["view", "click", "buy", "share"])),
            ("createdAt", "fecha", time(rng.random_range(0..300 * DAY)).into()),
            ("durationMs", "duracion", rng.random_range(0..30_000).into()),
            ("message", "mensaje", format!("the quick brown fox number {}", rng.random::<u32>()).into()),
        ])
    };
    (1..=count).map(event).collect()
}

pub fn customers(spelling: Spelling) -> Vec<Value> {
    let rng = &mut rng(2);
    let customer = |number| {
        spelling.document([
            ("id", "id", spelling.id("customer", number)),
            ("name", "nombre", format!("Given{} Family{}", rng.random::<u8>(), rng.random::<u8>()).into()),
            ("email", "correo", format!("person{number}@example.com").into()),
            ("age", "edad", rng.random_range(18..90).into()),
            ("country", "pais", pick(rng, &["US", "DE", "JP", "BR", "IN", "FR", "ES", "IT", "MX", "CA"])),
            ("zip", "codigoPostal", format!("{:05}", rng.random_range(1000..1600)).into()),
            ("points", "puntos", rng.random_range(0..800).into()),
            ("_etag", "_etag", format!("\"{:032x}\"", rng.random::<u128>()).into()),
        ])
    };
    (1..=4000).map(customer).collect()
}

pub fn orders(spelling: Spelling) -> Vec<Value> {
    let rng = &mut rng(3);
    let order = |number| {
        spelling.document([
            ("id", "id", spelling.id("order", number)),
            ("customerId", "cliente_id", spelling.id("customer", rng.random_range(1..1500))),
            ("quantity", "cantidad", rng.random_range(1..12).into()),
            ("total", "importe", money(rng)),
            ("cents", "centimos", rng.random_range(100..90_000).into()),
            ("status", "estado", pick(rng, &["sent", "paid", "open"])),
            ("placedAt", "fechaPedido", time(rng.random_range(0..300 * DAY)).into()),
        ])
    };
    (1..=9000).map(order).collect()
}

pub fn readings(spelling: Spelling) -> Vec<Value> {
    let rng = &mut rng(4);
    let reading = |number: u32| {
        let device = rng.random_range(1..=300);
        spelling.document([
            ("id", "id", spelling.id("reading", number)),
            ("deviceId", "dispositivo", spelling.id("device", device)),
            ("siteId", "sitio", format!("site-{}", device % 12).into()),
            ("ts", "instante", (START + i64::from(number) * 600).into()),
            ("temperature", "temperatura", money(rng)),
            ("battery", "bateria", rng.random_range(0..=100).into()),
            ("firmware", "firmware", format!("fw-{}", device % 7).into()),
        ])
    };
    (1..=9000).map(reading).collect()
}

pub fn generate(seed: u64, count: u32, mut document: impl FnMut(&mut StdRng, u32) -> Value) -> Vec<Value> {
    let rng = &mut rng(seed);
    (0..count).map(|number| document(rng, number)).collect()
}

pub fn query(name: &str, per_second: u32, filter: &str) -> String {
    format!(
        "[[operation]]\nname = '{name}'\nkind = 'query'\nper_second = {per_second}\nsql = \"SELECT * FROM c WHERE {filter}\"\n"
    )
}

pub fn creates(per_second: u32) -> String {
    format!("[[operation]]\nname = 'write'\nkind = 'create'\nper_second = {per_second}\n")
}
