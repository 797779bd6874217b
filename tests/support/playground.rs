//! The playground's side of the library, asked as its page asks it.

use btlang::__private::Playground;
use btlang::{MemoryLoader, Program};
use serde_json::{Value, json};

#[derive(Default)]
pub struct Page {
    engine: Playground,
    /// The first is the main one.
    pub files: Vec<(String, String)>,
    /// All that long work has reported.
    pub progress: Vec<Value>,
}

impl Page {
    pub fn project(&self) -> Value {
        let files =
            Vec::from_iter(self.files.iter().map(|(name, text)| json!({ "name": name, "text": text })));
        json!({ "files": files, "main": self.files[0].0 })
    }

    /// The answer, or the refusal.
    pub fn ask(&mut self, request: Value) -> Result<Value, Value> {
        let parse = |json: &str| serde_json::from_str::<Value>(json).unwrap();
        let mut report = |json: &str| self.progress.push(parse(json)["progress"].take());
        let mut reply = parse(&self.engine.answer(request.to_string().as_bytes(), &mut report));
        reply.get_mut("answer").map(Value::take).ok_or_else(|| reply["refusal"].take())
    }

    /// One gesture in the sandbox.
    #[track_caller]
    pub fn make(&mut self, gesture: Value) -> Value {
        self.ask(json!({ "sandbox": gesture })).unwrap()
    }

    pub fn load(&mut self, node: &str, seed: u64) -> Result<Value, Value> {
        let load = json!({ "project": self.project(), "node": node, "seed": seed.to_string() });
        self.ask(json!({ "sandbox": { "load": load } }))
    }

    /// "Save as test", which must pass as any other test does.
    #[track_caller]
    pub fn record(&mut self) -> Value {
        let recorded = self.ask(json!({ "record": { "project": self.project(), "name": "it" } })).unwrap();
        let with_test = self.files[0].1.clone() + recorded["addition"].as_str().unwrap();
        let loader =
            self.files.iter().fold(MemoryLoader::new(), |all, (name, text)| all.file(name, text.as_str()));
        let programs = Program::builder().loader(loader.file(&self.files[0].0, with_test));
        assert!(programs.load(&self.files[0].0).unwrap().run_tests().unwrap() > 0);
        recorded
    }
}
