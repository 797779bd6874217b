using System;
using System.Collections.Generic;
using static Btlang.Tests.Support;

namespace Btlang.Tests
{
    internal static class MemoryTests
    {
        private static long GarbageOf(Action work)
        {
            for (var round = 0; round < 100; round++) work();
            var before = GC.GetAllocatedBytesForCurrentThread();
            for (var round = 0; round < 1000; round++) work();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        private static Behavior<Npc> Busy()
        {
            var (host, route, covers) = (new Host<Npc>(), new Route("home"), new List<Place> { new(1, 2), new(3, 4) });
            host.Input("health", npc => (float?)npc.Health);
            host.Input("name", _ => "a name that is longer than most");
            host.Input("route", _ => route);
            host.List("covers", _ => covers);
            host.Event<Place, string>("heard(at, words)");
            host.BatchInput("far(from)", (ReadOnlySpan<Npc> _, ReadOnlySpan<Place> from, Span<float> far) => far.Fill(from[0].X));
            host.Action("go(to, gait, time, words, by, steps)", (Npc npc, Run<int> run, Place? to, Gait gait, TimeSpan time, string words, Route by, Out<Place?> steps) =>
            {
                steps.Value = to;
                npc.Count++;
                return ++run.State < 3 ? Status.Running : Status.Success;
            }).OnHalt((Npc npc, Run<int> run) => npc.Count++);
            return Link(host, @"var p: Place = none; var r: Route = none; var s = """"; var n = 0
                tree main { priority {
                  on heard(at, words) { r = route; s = words; go(at, run, 1s, words, r, p) }
                  while health > 0 { go(best it in covers by far(it), walk, 2s, name, route, p) }
                } }");
        }

        public static void Ticks_variables_events_and_tables_make_no_garbage()
        {
            Equal(GarbageOf(() => GC.KeepAlive(new Npc())) > 0, true);

            var (agent, frame) = (Spawn(Busy()), 0);
            Equal(GarbageOf(() =>
            {
                if (frame++ % 5 == 0) agent.Send("heard", new Place(frame, 0), "psst");
                agent.Tick(0.02f);
                agent.Set("n", agent.Get<int>("n") + agent.Get<string>("s").Length);
                agent.Set("p", agent.Get<Place?>("p"));
                agent.Set("r", agent.Get<Route>("r"));
            }), 0);
            Equal((agent.Context.Count > 1100, agent.Get<int>("n")), (true, 4400));

            using var crowd = new Crowd<Npc>(agent.Behavior);
            for (var seed = 0; seed < 300; seed++) crowd.Spawn(new(), seed);
            Equal(GarbageOf(() => crowd.Tick(0.02f)), 0);

            var (fan, column) = (BtProgram.Parse(ProgramTests.Fan).Table<float, float>("fan"), new float[100]);
            Equal(GarbageOf(() =>
            {
                column[0] = fan.Evaluate(3);
                fan.Evaluate(column, column);
            }), 0);
        }

        public static void An_agent_keeps_its_leaves_and_objects_through_collections()
        {
            static Agent<Npc> Make()
            {
                var (host, words) = (NewHost(), new string('z', 3));
                host.Input("route", _ => new Route(words));
                host.Action("tell(route)", (Npc npc, Route route) =>
                {
                    Collect();
                    npc.Said.Add(route.Name + words);
                });
                using var behavior = Link(host, "tree main { var r = route; wait 50ms; tell(r); tell(route) }");
                return Spawn(behavior);
            }
            var agent = Make();
            agent.Tick(Tenth);
            Collect();
            agent.Tick(Tenth);
            Equal(agent.Context.Heard(), "zzzzzz, zzzzzz");
        }

        public static void An_object_is_held_only_while_a_tree_has_it()
        {
            var host = NewHost();
            host.Event<Route>("found(route)");
            var agent = Spawn(host, "var r: Route = none; tree main { wait }");
            Route Held(bool letsGo)
            {
                var route = new Route("");
                agent.Set("r", route);
                if (letsGo) agent.Set<Route?>("r", null);
                return route;
            }
            Equal((IsCollected(() => Held(letsGo: false)), IsCollected(() => Held(letsGo: true))), (false, true));
        }

        public static void An_agent_that_its_context_and_its_leaves_refer_to_is_collected()
        {
            Equal(IsCollected(() =>
            {
                var (host, npc) = (NewHost(), new Npc());
                host.Input("count_of", _ => npc.Count);
                host.Input("route", _ => new Route(""));
                var crowd = new Crowd<Npc>(Link(host, "tree main { var r = route; count_of == 0; work }"));
                npc.Mind = crowd.Spawn(npc, 0);
                crowd.Tick(Tenth);
                return npc;
            }), true);
        }
    }
}
