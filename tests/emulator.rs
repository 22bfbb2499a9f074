//! Loads documents into Microsoft's in-memory emulator through the official SDK, and compares where they land
//! with what pkadvise said. The emulator is a model too, so this checks our arithmetic and not the service.
//! It runs inside this process, and opens no socket.

use std::collections::HashMap;
use std::sync::Arc;

use azure_core::credentials::Secret;
use azure_data_cosmos::models::PartitionKeyValue;
use azure_data_cosmos::options::Region;
use azure_data_cosmos::{
    AccountReference, ContainerClient, CosmosClientBuilder, CosmosRuntimeBuilder, PartitionKey,
    RoutingStrategy,
};
use azure_data_cosmos_driver::in_memory_emulator::{
    ContainerConfig, InMemoryEmulatorHttpClient, VirtualAccountConfig, VirtualRegion,
};
use pkadvise::report::{KeyAdvice, LoadPlan};
use pkadvise::{Options, Path, Size};
use serde_json::{Value, json};

const ENDPOINT: &str = "http://127.0.0.1:8081/";
const EVENTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/events.jsonl");

/// Where the emulator put the documents.
struct Landed {
    partition_by_key_value: HashMap<Vec<String>, usize>,
    charge_by_partition: Vec<f64>,
}

/// The input is the whole container, so nothing splits, and only the writes decide the number of partitions.
fn advise(key: &str, documents: usize, writes_per_second: f64) -> (KeyAdvice, LoadPlan) {
    let mut options = Options::default();
    options.scenario.keys.push(Path::parse_key(key).unwrap());
    options.scenario.size = Some(Size::Documents(documents as f64));
    options.workload.add_writes(writes_per_second).unwrap();
    let report = pkadvise::advise(&[EVENTS], &options).unwrap();
    (report.keys.into_iter().find(|key| key.asked).unwrap(), report.load_plan.unwrap())
}

async fn create(plan: &LoadPlan) -> ContainerClient {
    assert!(
        std::env::var_os("COSMOS_DISABLE_IMDS").is_some(),
        "the SDK would contact a metadata address; .cargo/config.toml sets COSMOS_DISABLE_IMDS for cargo test"
    );
    let region = VirtualRegion::new("East US", ENDPOINT.parse().unwrap());
    let emulator =
        Arc::new(InMemoryEmulatorHttpClient::new(VirtualAccountConfig::new(vec![region]).unwrap()));
    let kind = if plan.key_paths.len() > 1 { "MultiHash" } else { "Hash" };
    let key = serde_json::from_value(json!({"paths": plan.key_paths, "kind": kind, "version": 2})).unwrap();
    let config =
        ContainerConfig::new().with_partition_count(plan.physical_partitions as u32).build().unwrap();
    emulator.store().create_database("db");
    emulator.store().create_container_with_config("db", "events", key, config);

    let account = AccountReference::with_authentication_key(ENDPOINT.parse().unwrap(), Secret::new("a2V5"));
    let runtime = CosmosRuntimeBuilder::from(emulator.runtime_builder()).build().await.unwrap();
    let builder = CosmosClientBuilder::new().with_runtime(runtime);
    let client = builder.build(account, RoutingStrategy::ProximityTo(Region::EAST_US)).await.unwrap();
    client.database_client("db").container_client("events", None).await.unwrap()
}

async fn load(plan: &LoadPlan, documents: &[Value]) -> Landed {
    let container = create(plan).await;
    let mut landed = Landed {
        partition_by_key_value: HashMap::new(),
        charge_by_partition: vec![0.0; plan.physical_partitions as usize],
    };
    for document in documents {
        let values = texts(plan.key_paths.iter().map(|path| document.pointer(path).unwrap()));
        let key: Vec<PartitionKeyValue> = values.iter().cloned().map(Into::into).collect();
        let id = document["id"].as_str().unwrap();
        let created =
            container.create_item(PartitionKey::try_from(key).unwrap(), id, document, None).await.unwrap();
        let partition: usize = created.headers().partition_key_range_id().unwrap().parse().unwrap();
        landed.charge_by_partition[partition] += created.headers().request_charge().unwrap().value();
        landed.partition_by_key_value.insert(values, partition);
    }
    landed
}

fn texts<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    values.into_iter().map(|value| value.as_str().unwrap().into()).collect()
}

fn shares(amounts: &[f64]) -> Vec<f64> {
    amounts.iter().map(|amount| amount / amounts.iter().sum::<f64>()).collect()
}

#[test]
fn the_emulator_agrees_on_each_heavy_values_partition_and_each_partitions_charge() {
    let text = std::fs::read_to_string(EVENTS).unwrap();
    let documents: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    for (key, writes_per_second) in [
        ("/tenantId", 2000.0),
        ("/userId", 9000.0),
        ("/tenantId,/userId", 3000.0),
        ("/userId,/type,/id", 25_000.0),
    ] {
        let (advice, plan) = advise(key, documents.len(), writes_per_second);
        assert!(plan.physical_partitions > 1, "{key}");
        assert_eq!(plan.physical_partitions, advice.physical_partitions, "{key}");
        let landed = runtime.block_on(load(&plan, &documents));

        for value in &advice.top {
            let partition = landed.partition_by_key_value[&texts(&value.values)] as u64;
            assert_eq!(value.physical_partition, Some(partition + 1), "{} under {key}", value.label);
        }
        let modelled: Vec<f64> = advice.charts.partitions.iter().map(|partition| partition.ru).collect();
        for (modelled, charged) in shares(&modelled).into_iter().zip(shares(&landed.charge_by_partition)) {
            assert!(
                (modelled - charged).abs() < 0.02,
                "{modelled} of the charge is not {charged} under {key}"
            );
        }
    }
}
