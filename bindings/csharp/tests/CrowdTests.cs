using System;
using System.Linq;
using static Btlang.Tests.Support;

namespace Btlang.Tests
{
    internal static class CrowdTests
    {
        private static Crowd<Npc> CrowdOf(Behavior<Npc> behavior, int size, out Agent<Npc>[] members)
        {
            var crowd = new Crowd<Npc>(behavior);
            members = Enumerable.Range(0, size).Select(seed => crowd.Spawn(new() { Count = seed }, seed)).ToArray();
            foreach (var member in members) member.Context.Mind = member;
            return crowd;
        }

        public static void Batch_leaves_give_what_ticking_alone_does_on_any_threads()
        {
            var (host, largest) = (NewHost(), 0);
            host.BatchInput("label(prefix)", (ReadOnlySpan<Npc> all, ReadOnlySpan<string> prefixes, Span<string?> labels) =>
            {
                if (all.Length > 100) largest = all.Length;
                for (var it = 0; it < all.Length; it++) labels[it] = all[it].Count % 7 == 0 ? null : prefixes[it] + all[it].Count;
            });
            host.BatchAction("haul(what, sum)", (ReadOnlySpan<Npc> all, ReadOnlySpan<Run<int>> runs, ReadOnlySpan<string> whats, ReadOnlySpan<Out<long>> sums, Span<Status> answers) =>
            {
                for (var it = 0; it < all.Length; it++)
                {
                    sums[it].Value += whats[it].Length * ++runs[it].State;
                    answers[it] = runs[it].State > all[it].Count % 5 ? Status.Success : Status.Running;
                }
            }).OnHalt((Npc npc, Run<int> run, Out<long> sum) => sum.Value += 1000 * run.State);
            var behavior = Link(host, "var sum = 0; tree main { random { 1 => wait 200ms, 4 => timeout 300ms { haul(label(\"no. \"), sum) } } }");

            string Sums(Action<Crowd<Npc>, Agent<Npc>[]> tick, bool isAlone = false)
            {
                using var crowd = CrowdOf(behavior, 1000, out var members);
                if (isAlone) Array.ForEach(members, crowd.Remove);
                for (var frame = 0; frame < 12; frame++) tick(crowd, members);
                return string.Join(" ", members.Select(it => it.Get<long>("sum")));
            }
            var alone = Sums((_, members) => Array.ForEach(members, it => it.Tick(Tenth)), isAlone: true);
            Equal((largest, alone.Split(' ').Distinct().Count() > 20), (0, true));
            Equal(Sums((crowd, _) => crowd.Tick(Tenth)), alone);
            System.Threading.Tasks.Parallel.For(0, 4, _ => Equal(Sums((crowd, _) => crowd.Tick(Tenth)), alone));
            Equal(largest > 100, true);
        }

        public static void A_batch_that_throws_fails_for_all_and_reaches_the_caller()
        {
            var host = NewHost();
            host.BatchAction("lift", (ReadOnlySpan<Npc> all, Span<bool> answers) =>
            {
                answers.Fill(true);
                throw new TimeoutException("too heavy");
            });
            using var crowd = CrowdOf(Link(host, "tree main { lift }"), 600, out var members);
            Throws<TimeoutException>("too heavy", () => crowd.Tick(Tenth));
            Equal(members.All(it => crowd.AnswerOf(it) == Status.Failure), true);
        }

        public static void Members_sleep_wake_stop_and_leave()
        {
            using var crowd = CrowdOf(Link(NewHost(), "event bell; tree main { wait until bell; work }"), 3, out var members);
            Equal(crowd.AnswerOf(members[0]), null);
            crowd.Tick(Tenth);
            Equal((crowd.Sleepers, members[0].AsleepUntil), (3, (TimeSpan?)TimeSpan.MaxValue));
            members[0].Send("bell");
            crowd.Tick(Tenth);
            crowd.Stop(members[0]);
            crowd.Tick(Tenth);
            Equal((members[0].Context.Heard(), crowd.AnswerOf(members[0])), ("halts", Status.Success));
            crowd.Start(members[0]);
            crowd.Tick(Tenth);
            Equal(crowd.AnswerOf(members[0]), Status.Running);

            Throws<BtException>("in a crowd", () => members[1].Tick(Tenth));
            crowd.Remove(members[1]);
            Equal((members[1].Tick(Tenth), members[1].Now, crowd.Members.Count), (Status.Running, 5 * Tenth, 2));
            Throws<ArgumentException>("not in this crowd", () => crowd.Stop(members[1]));
            Throws<BtException>("another behavior", () => crowd.Add(Spawn(NewHost(), "tree main { wait }")));
        }

        public static void What_a_leaf_disposes_goes_after_the_tick()
        {
            var host = NewHost();
            host.Action("thin_out", npc =>
            {
                if (npc.Count % 2 == 1) npc.Mind!.Dispose();
                if (npc.Health == 0) npc.Mind!.Crowd!.Dispose();
            });
            var crowd = CrowdOf(Link(host, "tree main { parallel { repeat { thin_out; wait 1ms }; work } }"), 600, out var members);
            crowd.Tick(Tenth);
            Equal((crowd.Members.Count, members[1].Context.Heard(), members[0].Context.Heard()), (300, "halts", ""));
            members[0].Context.Health = 0;
            crowd.Tick(Tenth);
            crowd.Dispose();
            Equal((crowd.Members.Count, members.Count(it => it.Context.Heard() == "halts")), (0, 599));
            Throws<ObjectDisposedException>("", () => crowd.Tick(Tenth));
        }

        public static void A_hook_may_dispose_the_next_member_however_long_the_chain()
        {
            var (host, members) = (NewHost(), Array.Empty<Agent<Npc>>());
            host.Action("lean", _ => Status.Running).OnHalt(npc => members[(npc.Count + 1) % members.Length].Dispose());
            using var crowd = CrowdOf(Link(host, "tree main { parallel { lean; work } }"), 50_000, out members);
            crowd.Tick(Tenth);
            members[0].Dispose();
            Equal((crowd.Members.Count, members.Count(it => it.Context.Heard() == "halts")), (0, 50_000));
        }

        public static void A_reload_moves_every_member()
        {
            var host = NewHost();
            using var crowd = CrowdOf(Link(host, "var gone = 1; tree main { work }"), 2, out var members);
            crowd.Tick(Tenth);
            var edited = Link(host, "tree main { say(\"new\") }");
            var report = crowd.Reload(edited);
            crowd.Tick(Tenth);
            Equal((report.Restarted, report.DroppedVariables.Single(), members[1].Context.Heard()), (2, "gone", "halts, new"));
            Equal((crowd.Behavior, members[0].Behavior), (edited, edited));
        }
    }
}
