// Samples in which exactly the marked words are keywords.

export default {
  declarations: `«import» battle; «import» "a.bt"
«type» Place
«action» find(«out» spot: Place, out: int)
«input» input: float; «condition» condition
«const» test = 1
«let» let(live: int): int = live + test
«var» type = false == none
«enum» Word { tree, wait, test }
«scale» Level 0 .. test { low, fail }
«tree» tree(«live» safe: bool, body: tree) { «var» var = 1; var = 2 }`,

  nodes: `«tree» main {
  «reactive» «sequence» { «succeed»; «fail» }
  «random» «selector» { «wait» 1s .. 2s; «wait» «until» until }
  «priority» { «while» a «and» «not» b { go } «else» «if» c «or» d { go } }
  «parallel» 2 { «race» { «invert» { a }; «optional» { b } } }
  «repeat» { «retry» 3 { «timeout» timeout { «cooldown» 1s { go } } } }
  «do» { go } «finally» { finally }
  «do» { go }
  «finally» { stop }
  «do» { go } «finally» «within» within { «wait» 1s }
  «do» { go }
  «finally» «within» 1s { within }
  guard(wait, { «wait» }) { «fail» }
}`,

  "a node's word as a variable": `«tree» main {
  timeout = 2s; retry += 1
  repeat -= retry
  x = wait
  go(timeout: cooldown,
    race)
  retried; waiter; éwait; waité
}`,

  "other words as leaves": `«tree» main {
  test; run; tick; input «and» weight; margin > 1; within; then; is; very; start
  type(1)
}`,

  arms: `«tree» main {
  «match» margin(margin) «margin» margin { retry «or» fail => «retry» { go }, wait => «wait», _ => «fail» }
  «utility» «margin» 0.1 {
    timeout / max(1s, min(a, b)) => «timeout» 1s { go }
    race =>
      «race» { a; b }
  }
  «random» { 1 => «succeed» }
  «wait» // => not an arm
}`,

  "lines that go on": `«let» a = 1 +
  test
«let» b = «if» a «and» // why
  rules «then»
  scale
  «else» type
«let» c = «if» a
  «then» 1
  «else» 2
«tree» main
{
  x =
    timeout
  «do»
  { go }
  «finally»
  { stop }
}
«test» "t"
{
  «tick»
}`,

  tables: `«rules» r(weight: Level, very: Level) -> Level «with» and: product, or: max {
  | weight | very | «then» | «weight» |
  | :--- | --- | --- | ---: |
  | «very» low «or» «not» high | - | low | 0.5 |
  | very | very «or» low | fail | |
  «if» weight «is» «somewhat» low «and» «not» (very «is» «very» high) «then» weight «weight» 0.5
  «if» is «is» very «then» low
  «else» 0
}
«rules» m(a: Level, b: Level) -> (weight: Level, then: float) «with» or: max {
  | a \\ b | «very» low | high |
  | a | «then» weight | «then» is | «weight» |
  «if» a «is» low «then» weight = «very» high, is = 1 «weight» 0.5
}
«rules» s -> bool
  «with» samples: with { «else» true }`,

  steps: `«test» "the run" {
  «seed» seed
  «run» «sequence» { run; tick }
  «given» running = «running», «success»(spot: 1), «failure»
  «tick» 1s -> «running» [«start» start, «resume» halt(running), resume,
    «halt» run]
  «halt» [halt]; «reset»
  «stop» 1s «times» 2 -> «success» [stop, «halt» stop]
  «expect» within «within» within
  «expect» stance == running
}`,

  proofs: `«var» prove = always
«tree» assume { always; possibly(whenever); prove }
«prove» "p" {
  «run» «sequence» { always; tick }
  «tick» tick; «assume» assume «and»
    possibly
  «always» run
  «possibly» running(run)
  «whenever» started(a) «then» halted(a) «within» within
  «whenever» whenever
    «then» (a) «within» 1s
  «whenever» a «then»
    always «within» 1s
  «whenever» a
    «then»
    tick «within» 1s
}`,

  "settings, events and lists": `«setting» in: float = 8 «in» 2 .. 20; «set» set = in
«event» keep(at: list, n: int = 1) «keep» keep «for» for
«event» event «for» 3s
«input» list(of: int): «list» list
«override» «let» by(xs: «list» int) = «best» best «in» where «where» by «by» [by, 2][best]
«let» a = (xs[0] + «best» x «in» [1, 2] «by» x)
«let» b = «best» x «in» xs
  «where» (x > 0)
  «by» -x + («best» y «in» xs
    «by» y)
«override» «rules» r -> bool { «else» true }
«override» «tree» for {
  «keep» «var» keep = 0
  «memory» «for» in «in» in { «on» on(at, _) { «send» send(1) } }
  by = «best» x «in» xs
    «by» wait
  by(1)
  «for» x «in» [wait, fail] { «on» heard { «send» heard } }
  «restart» «when» when { «pipeline» «sequence» { «memory» «sequence» { a } } }
  «eager» «retry» times { recover } «recover» { «eager» «repeat» { a } }
  «utility» { wait[0] + [1, 2][1] => «on» a { b } }
}
«test» "t" {
  «send» send(1); «given» after = «success» «after» after, «running»
  «given» xs = [start, halt]
  «tick» times «times» 2 -> «running» [«start» start(_), .., go]; «tick» «times» 2 [..]
  «tick» (xs[start]) [«halt» a]
}`,

  "their words as names": `«var» keep = best + set
«tree» on(«live» safe: bool) {
  on(«not» event) { memory { restart; for } }
  «retry» 2 { send(count + times) }
  recover { send «and» on }
  eager; pipeline; keep += 1; for(in); override; setting = after
  «if» best «then» where «else» by
}
«rules» r(x: L) -> G { «if» x «is» high «then» best «weight» 0.5 }`,

  "comments and strings": `// tree main {
/* tree
   wait */ «tree» main { /* ; */ «wait» /* fail */
  say("wait } // fail"); «fail»
}`,
};
