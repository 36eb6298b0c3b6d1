//! A stand-in for Vrata's server on loopback, written from the description of its protocol.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub const TOKEN: &str = "s3cret-admin-token";

/// What it does with a request that changes something, in place of the right thing.
pub enum Fault {
    Answer(u16, Value),
    Redirect(String),
    DropBeforeStoring,
    /// Also fails the next so many listings.
    DropAfterStoring(usize),
    Hang,
    WrongChecksum,
    /// Someone else takes the version first.
    Race,
}

#[derive(Default)]
pub struct State {
    pub faults: VecDeque<Option<Fault>>,
    pub versions: Vec<Value>,
    pub zips: Vec<Vec<u8>>,
    pub bound: Vec<Value>,
    /// The first line of each request, and whether it had the token.
    pub requests: Vec<(String, bool)>,
    failing_listings: usize,
    hung: Vec<TcpStream>,
}

pub struct Server {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        std::thread::spawn(move || {
            listener.incoming().for_each(|stream| shared.lock().unwrap().serve(stream.unwrap()))
        });
        Self { url, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

impl State {
    fn serve(&mut self, mut stream: TcpStream) {
        let mut reader = BufReader::new(&stream);
        let mut lines =
            reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let first = lines.next().unwrap();
        let header = |line: String| {
            line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        };
        let headers = BTreeMap::from_iter(lines.filter_map(header));
        let mut body =
            vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body).unwrap();
        let has_token = headers.get("x-vrata-admin-token").is_some_and(|token| token == TOKEN);
        self.requests.push((first.clone(), has_token));

        let mut location = String::new();
        let fault =
            if first.starts_with("POST") { self.faults.pop_front().flatten() } else { None };
        let (status, answer) = match (fault, first.split(' ').nth(1).unwrap()) {
            (Some(Fault::Answer(status, answer)), _) => (status, answer),
            (Some(Fault::Redirect(url)), _) => {
                location = format!("Location: {url}\r\n");
                (307, Value::Null)
            }
            (Some(Fault::DropBeforeStoring), _) => return,
            (Some(Fault::Hang), _) => return self.hung.push(stream),
            (_, "/api/scene-bundles/hall/versions") if self.failing_listings > 0 => {
                return self.failing_listings -= 1;
            }
            (_, "/api/scene-bundles/hall/versions") => (200, json!({ "items": self.versions })),
            _ if !has_token => (401, json!({ "error": "unauthorized", "reason": "invalid_token" })),
            (fault, "/api/scene-bundles/uploads") => {
                let (status, mut record) = self.upload(
                    &headers["content-type"],
                    &body,
                    matches!(fault, Some(Fault::Race)),
                );
                match fault {
                    Some(Fault::DropAfterStoring(listings)) => {
                        return self.failing_listings = listings;
                    }
                    Some(Fault::WrongChecksum) => record["checksum"] = "sha256:00".into(),
                    _ => {}
                }
                (status, record)
            }
            (_, "/api/rooms/main%20hall%2F1/bind-scene-bundle") => {
                self.bound.push(serde_json::from_slice(&body).unwrap());
                (200, json!({ "roomLink": "https://example.org/rooms/main" }))
            }
            _ => (404, json!({ "error": "room_not_found" })),
        };
        let answer = answer.to_string();
        write!(stream, "HTTP/1.1 {status} \r\n{location}Content-Length: {}\r\nConnection: close\r\n\r\n{answer}", answer.len()).unwrap();
    }

    fn upload(&mut self, content_type: &str, body: &[u8], is_raced: bool) -> (u16, Value) {
        let boundary = content_type.strip_prefix("multipart/form-data; boundary=").unwrap();
        assert!(
            boundary.len() <= 70 && body.ends_with(format!("\r\n--{boundary}--\r\n").as_bytes())
        );
        let after = |bytes: &[u8], mark: &str| {
            bytes.windows(mark.len()).position(|it| it == mark.as_bytes()).unwrap() + mark.len()
        };
        let field = |header: &str| {
            let rest = &body[after(body, header)..];
            let rest = &rest[after(rest, "\r\n\r\n")..];
            let end = format!("\r\n--{boundary}");
            rest[..after(rest, &end) - end.len()].to_vec()
        };
        assert_eq!(field("name=\"bundleId\""), b"hall");
        let version = String::from_utf8(field("name=\"version\"")).unwrap();
        if is_raced {
            self.versions.push(json!({ "version": version }));
        }
        if self.versions.iter().any(|known| known["version"] == version) {
            return (409, json!({ "error": "scene_bundle_version_conflict" }));
        }
        let zip = field("name=\"bundle\"; filename=\"bundle.zip\"");
        let digest =
            String::from_iter(Sha256::digest(&zip).iter().map(|byte| format!("{byte:02x}")));
        let record = json!({
            "bundleId": "hall", "version": version, "checksum": format!("sha256:{digest}"),
            "publicUrl": format!("https://example.org/hall/{version}/scene.json"),
        });
        self.zips.push(zip);
        self.versions.push(record.clone());
        (201, record)
    }
}
