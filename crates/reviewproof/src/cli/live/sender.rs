//! Sends what an exchange asks for. Waits, retries and redirects are the exchange's to decide.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value, json};
use ureq::http::Request;
use ureq::tls::{RootCerts, TlsConfig};

use super::token::{self, Tokens};
use crate::findings::Forge;
use crate::publish::HttpRequest;
use crate::{Result, limits};

const REPLY_TIMEOUT: Duration = Duration::from_secs(120);

pub(super) struct Sender {
    agent: ureq::Agent,
    token: String,
    tokens: Tokens,
}

impl Sender {
    /// It trusts the system's certificates, and takes its proxy from the usual variables.
    pub(super) fn new(forge: Forge) -> Result<Self> {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(
                rustls::crypto::aws_lc_rs::default_provider(),
            ));
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(REPLY_TIMEOUT));
        Ok(Self {
            token: token::of(forge)?,
            tokens: Tokens::of_process(),
            agent: config.build().into(),
        })
    }

    /// Stops after a reply that is no success, since that changes what is due.
    pub(super) fn send_in_order(&self, requests: &[HttpRequest]) -> Vec<Value> {
        let mut replies = Vec::new();
        for request in requests {
            std::thread::sleep(Duration::from_millis(request.wait_ms));
            let (status, headers, body) = match self.send(request) {
                Ok((status, headers, body)) => (Some(status), headers, body),
                Err(error) => (None, Map::new(), error.to_string()),
            };
            let body = self.tokens.masked(&body);
            replies.push(
                json!({"step": request.step, "status": status, "headers": headers, "body": body}),
            );
            if !matches!(status, Some(200..=299)) {
                break;
            }
        }
        replies
    }

    fn send(&self, due: &HttpRequest) -> Result<(u16, Map<String, Value>, String), ureq::Error> {
        let request = Request::builder().method(due.method).uri(&due.url);
        let request = due
            .headers
            .iter()
            .fold(request, |request, (name, value)| request.header(*name, *value));
        let request = request.header("authorization", format!("Bearer {}", self.token));
        let mut response = match &due.body {
            Some(body) => self.agent.run(request.body(self.tokens.masked(body))?),
            None => self.agent.run(request.body(())?),
        }?;
        let text = |bytes: &[u8]| self.tokens.masked(&String::from_utf8_lossy(bytes)).into();
        let headers = response
            .headers()
            .iter()
            .map(|(name, it)| (name.to_string(), text(it.as_bytes())))
            .collect();
        let body =
            response.body_mut().with_config().limit(limits::DOCUMENT_BYTES as u64).read_to_vec()?;
        Ok((response.status().as_u16(), headers, String::from_utf8_lossy(&body).into()))
    }
}
