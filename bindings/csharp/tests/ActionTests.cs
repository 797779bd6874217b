using System;
using System.Collections.Generic;
using System.Linq;
using static Btlang.Tests.Support;

namespace Btlang.Tests
{
    internal static class ActionTests
    {
        private sealed class Job : ICloneable
        {
            public int Steps;

            public object Clone() => MemberwiseClone();
        }

        private static IEnumerable<Status> Knock(Npc npc, int times)
        {
            try
            {
                for (var knock = 1; knock <= times; knock++)
                {
                    npc.Said.Add($"knock {knock}");
                    yield return npc.Health > 0 ? Status.Running : Status.Failure;
                }
            }
            finally
            {
                npc.Said.Add("lowers hand");
            }
        }

        private static Host<Npc> Knocker()
        {
            var host = NewHost();
            host.Action("knock(times)", (Npc npc, int times) => Knock(npc, times)).OnHalt(npc => npc.Said.Add("halts"));
            return host;
        }

        private static Status Trip(Npc npc) => throw new TimeoutException($"trip {++npc.Count}");

        public static void An_iterator_takes_a_step_each_tick_and_is_disposed_at_any_ending()
        {
            var agent = Spawn(Knocker(), "tree main { knock(2) }");
            Equal((agent.Tick(Tenth), agent.Tick(Tenth), agent.Tick(Tenth)), (Status.Running, Status.Running, Status.Success));
            Equal(agent.Context.Heard(), "knock 1, knock 2, lowers hand");
            agent.Tick(Tenth);
            agent.Halt();
            Equal(agent.Context.Heard(), "knock 1, lowers hand, halts");
            agent.Context.Health = 0;
            Equal((agent.Tick(Tenth), agent.Context.Heard()), (Status.Failure, "knock 1, lowers hand"));
        }

        public static void An_iterator_cannot_be_copied_and_a_save_starts_it_afresh()
        {
            var agent = Spawn(Knocker(), "tree main { knock(5) }");
            agent.Tick(Tenth);
            Throws<NotSupportedException>("iterator", () => agent.TakeSnapshot());
            var (restored, report) = agent.Behavior.Restore(agent.Context, agent.Save());
            Equal(report.DroppedActions.Single().Name, "knock");
            restored.Tick(Tenth);
            agent.Tick(Tenth);
            Equal(agent.Context.Heard(), "knock 1, knock 1, knock 2");
        }

        public static void A_roll_back_has_its_own_copy_of_each_state()
        {
            var host = NewHost();
            host.Action("dig", (Npc npc, Run<Job> job) =>
            {
                npc.Said.Add($"dig {++(job.State ??= new()).Steps}");
                return Status.Running;
            });
            host.Action("pace", (Npc npc, Run<Place> place) =>
            {
                npc.Said.Add($"pace {++place.State.X}");
                return Status.Running;
            });
            var agent = Spawn(host, "tree main { parallel { dig; pace } }");
            agent.Tick(Tenth);
            using var snapshot = agent.TakeSnapshot();
            for (var attempt = 0; attempt < 3; attempt++)
            {
                agent.Context.Heard();
                agent.Tick(Tenth);
                Equal(agent.Context.Heard(), "dig 2, pace 2");
                agent.RollBack(snapshot);
            }
            agent.Reset();
            agent.Tick(Tenth);
            Equal(agent.Context.Heard(), "dig 1, pace 1");
        }

        public static void The_first_exception_reaches_the_caller_after_the_tick_and_the_agent_goes_on()
        {
            var host = NewHost();
            host.Action("trip", npc => Trip(npc));
            host.Action("spill(n)", (Npc npc, Out<int> n) =>
            {
                n.Value = 9;
                return Trip(npc);
            });
            host.List<int>("falls", npc => new[] { (int)Trip(npc) });
            var agent = Spawn(host, "var n = 0; tree main { selector { trip; spill(n); count(falls) > 0; say(\"goes on\") } }");
            Equal(Throws<TimeoutException>("trip 1", () => agent.Tick(Tenth)).StackTrace!.Contains(nameof(Trip)), true);
            Throws<TimeoutException>("trip 4", () => agent.Tick(Tenth));
            Equal((agent.Context.Heard(), agent.Get<int>("n")), ("goes on, goes on", 0));
        }

        public static void Disposing_halts_once_even_if_a_hook_throws()
        {
            var host = NewHost();
            host.Action("wobble", _ => Status.Running).OnHalt(npc => Trip(npc));
            var agent = Spawn(host, "tree main { parallel { wobble; work } }");
            agent.Tick(Tenth);
            Throws<TimeoutException>("trip 1", agent.Dispose);
            agent.Dispose();
            Equal((agent.Context.Heard(), agent.Context.Count), ("halts", 1));
            Throws<ObjectDisposedException>("", () => agent.Tick(Tenth));
        }

        public static void A_leaf_may_dispose_its_agent_and_tick_another_but_not_use_its_own()
        {
            var host = NewHost();
            var other = Spawn(host, "tree main { say(\"inner\") }");
            host.Action("die", npc => npc.Mind!.Dispose()).Doc("Ends it all.");
            host.Action("linger", _ => Status.Running).OnHalt(npc => npc.Mind!.Dispose());
            host.Action("nest(n)", (Npc npc, Out<int> n) =>
            {
                n.Value = 4;
                Equal(Throws<BtException>("middle of another call", () => npc.Mind!.Tick(Tenth)).Kind, ErrorKind.Busy);
                return other.Tick(Tenth);
            });
            var agent = Spawn(host, "var n = 0; tree main { nest(n); n == 4; die; parallel { work; linger } }");
            Equal((agent.Tick(Tenth), agent.Context.Heard(), other.Context.Heard()), (Status.Running, "halts", "inner"));
            Throws<ObjectDisposedException>("", agent.Halt);
        }

        public static void An_out_that_is_kept_past_its_call_is_refused()
        {
            var (host, kept) = (NewHost(), default(Out<int>));
            host.Action("keep_it(n)", (Npc _, Out<int> n) =>
            {
                kept = n;
            });
            Spawn(host, "var n = 0; tree main { keep_it(n) }").Tick(Tenth);
            Throws<InvalidOperationException>("lasts only for the call", () => kept.Value = 1);
        }

        public static void A_leaf_of_the_wrong_shape_is_refused()
        {
            var host = new Host<Npc>();
            Throws<ArgumentException>("put its body in braces", () => host.Action("a", npc => npc.Count + 1));
            Throws<ArgumentException>("only an action takes a `Run`", () => host.Input("b", (Npc _, Run run) => 1));
            Throws<ArgumentException>("takes no `Run` and no `Out`", () => host.Action("c", (Npc npc, Out<int> n) => Knock(npc, 1)));
            Throws<NotSupportedException>("no string or nullable", () => host.Action("d", (Npc _, Run<string> run) => true));
            var action = host.Action("e", (Npc _, Run<int> run, Out<int> a, Out<float> b) => true);
            Throws<ArgumentException>("own `Run`", () => action.OnHalt((Npc _, Run<long> run) => { }));
            Throws<ArgumentException>("in their order", () => action.OnHalt((Npc _, Out<float> b, Out<int> a) => { }));
            action.OnHalt((Npc _, Out<int> a, Run<int> run, Out<float> b) => { });
            Throws<ArgumentException>("already", () => action.OnHalt(_ => { }));
            host.Input("f", (Npc _, Out<int> n) => 1);
            Throws<BtException>("`f`: only an action has `out`", () => host.Declarations());
        }
    }
}
