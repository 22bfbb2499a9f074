//! Connects to a store. `object_store` falls back to the cloud's metadata address when it finds no
//! credentials, so every path here names a credential first, or refuses.

use std::sync::Arc;
use std::time::Duration;

use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as S3};
use object_store::azure::{AzureConfigKey as Azure, MicrosoftAzureBuilder};
use object_store::{BackoffConfig, ClientConfigKey, ObjectStore, RetryConfig};
use url::Url;

use crate::error::{Error, ErrorKind, Result};

pub struct Connection {
    pub store: Arc<dyn ObjectStore>,
    /// How many segments of the URL's path name the account and container rather than an object.
    pub root_segments: usize,
}

fn retries() -> RetryConfig {
    let backoff = BackoffConfig { max_backoff: Duration::from_secs(4), ..Default::default() };
    RetryConfig { backoff, max_retries: 6, retry_timeout: Duration::from_secs(120) }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn s3(url: &Url, managed_identity: bool) -> Result<Connection> {
    let builder = AmazonS3Builder::from_env().with_bucket_name(url.host_str().unwrap_or_default());
    let has = |key| builder.get_config_value(&key).is_some();
    let is_anonymous = builder.get_config_value(&S3::SkipSignature).is_some_and(|value| value == "true");
    let has_web_identity = has(S3::WebIdentityTokenFile) && has(S3::RoleArn);
    if !(has(S3::AccessKeyId)
        || has(S3::SecretAccessKey)
        || has_web_identity
        || is_anonymous
        || managed_identity)
    {
        return Err(Error::new(ErrorKind::NoCredentials, "no AWS credentials were found").help(
            "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY (`aws configure export-credentials --format env` \
             prints them), or pass --managed-identity on an AWS machine",
        ));
    }
    let is_plain_http = ["AWS_ENDPOINT", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"]
        .into_iter()
        .filter_map(variable)
        .any(|endpoint| endpoint.starts_with("http://"));
    let store = builder
        .with_allow_http(is_plain_http)
        .with_retry(retries())
        .build()
        .map_err(|error| Error::new(ErrorKind::InvalidOptions, error))?;
    Ok(Connection { store: Arc::new(store), root_segments: 0 })
}

pub fn azure(url: &Url, managed_identity: bool) -> Result<Connection> {
    let mut builder = with_cli_variables(MicrosoftAzureBuilder::from_env());
    let host = url.host_str().unwrap_or_default();
    let is_azure_host =
        [".core.windows.net", ".fabric.microsoft.com"].iter().any(|domain| host.ends_with(domain));
    let mut root_segments = 0;
    if url.scheme().starts_with("http") {
        // An emulator's URL names the account in its path; a real one, in its host.
        let mut segments = url.path_segments().into_iter().flatten();
        let is_emulator = !matches!(url.host(), Some(url::Host::Domain(domain)) if domain.contains('.'));
        let account = if is_emulator { segments.next() } else { host.split('.').next() }.unwrap_or_default();
        let endpoint =
            format!("{}/{}", url.origin().ascii_serialization(), if is_emulator { account } else { "" });
        let endpoint = endpoint.trim_end_matches('/').replace(".dfs.core.", ".blob.core.");
        let is_configured = builder
            .get_config_value(&Azure::Endpoint)
            .is_some_and(|known| known.trim_end_matches('/') == endpoint);
        // The user's own credentials go only to Azure, or to the endpoint that they configured.
        if url.query().is_none() && !is_configured && !(is_azure_host && url.scheme() == "https") {
            return Err(Error::new(ErrorKind::InvalidOptions, "this is not an Azure Storage address")
                .help("use az://, abfss://, s3://, or a SAS URL"));
        }
        builder = builder
            .with_account(account)
            .with_container_name(segments.next().unwrap_or_default())
            .with_endpoint(endpoint);
        root_segments = 1 + usize::from(is_emulator);
    } else {
        builder = builder.with_url(&url[..url::Position::BeforePath]);
    }

    let has = |key| builder.get_config_value(&key).is_some();
    let is_set = |key| builder.get_config_value(&key).is_some_and(|value| value == "true");
    let has_client = has(Azure::ClientId) && has(Azure::AuthorityId);
    let choices = [
        ("sas_token", url.query().is_some()),
        ("managed_identity", managed_identity),
        ("bearer_token", has(Azure::Token)),
        ("access_key", has(Azure::AccessKey)),
        ("sas_token", has(Azure::SasKey)),
        ("workload_identity", has_client && has(Azure::FederatedTokenFile)),
        ("client_secret", has_client && has(Azure::ClientSecret)),
        // With these two, no credential is ever asked for.
        ("azure_cli", is_set(Azure::UseEmulator) || is_set(Azure::SkipSignature)),
        ("azure_cli", is_set(Azure::UseAzureCli) || has_cli_login()),
    ];
    let Some((credential, _)) = choices.into_iter().find(|(_, is_available)| *is_available) else {
        return Err(Error::new(ErrorKind::NoCredentials, "no Azure credentials were found").help(
            "run `az login`, use a SAS URL, set AZURE_STORAGE_KEY or AZURE_STORAGE_CONNECTION_STRING, \
             or pass --managed-identity on an Azure machine",
        ));
    };
    if url.username().is_empty() && !has(Azure::AccountName) && !is_set(Azure::UseEmulator) {
        return Err(Error::new(ErrorKind::InvalidOptions, "the storage account is not named")
            .help("set AZURE_STORAGE_ACCOUNT, or use abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH"));
    }
    if builder.get_config_value(&Azure::Endpoint).is_some_and(|endpoint| endpoint.starts_with("http://")) {
        builder = builder.with_config(Azure::Client(ClientConfigKey::AllowHttp), "true");
    }
    if let Some(token) = url.query() {
        builder = builder.with_config(Azure::SasKey, token);
    }
    let store = builder
        .with_config(Azure::CredentialType, credential)
        .with_retry(retries())
        .build()
        .map_err(|error| Error::new(ErrorKind::InvalidOptions, error))?;
    Ok(Connection { store: Arc::new(store), root_segments })
}

/// Adds the variables that the Azure CLI reads and `object_store` does not.
fn with_cli_variables(builder: MicrosoftAzureBuilder) -> MicrosoftAzureBuilder {
    let connection = variable("AZURE_STORAGE_CONNECTION_STRING").unwrap_or_default();
    let field = |name: &str| {
        connection
            .split(';')
            .find_map(|pair| Some(pair.trim().strip_prefix(name)?.strip_prefix('=')?.to_string()))
    };
    let settings = [
        (Azure::AccountName, field("AccountName").or_else(|| variable("AZURE_STORAGE_ACCOUNT"))),
        (Azure::AccessKey, field("AccountKey").or_else(|| variable("AZURE_STORAGE_KEY"))),
        (Azure::SasKey, field("SharedAccessSignature")),
        (Azure::Endpoint, field("BlobEndpoint")),
        (Azure::UseEmulator, field("UseDevelopmentStorage")),
    ];
    settings.into_iter().fold(builder, |builder, (key, value)| match value {
        Some(value) => builder.with_config(key, value),
        None => builder,
    })
}

fn has_cli_login() -> bool {
    let folder =
        variable("AZURE_CONFIG_DIR").map(Into::into).or_else(|| Some(std::env::home_dir()?.join(".azure")));
    folder.is_some_and(|folder: std::path::PathBuf| folder.join("azureProfile.json").exists())
}
