using System;
using System.Collections.Generic;
using System.IO;
using static Btlang.Tests.Support;

namespace Btlang.Tests
{
    internal static class ValueTests
    {
        private enum Mood : sbyte { Low = -5, NPCIdle = 0, High = 100 }

        private enum Wide : ulong { Least = 1, Most = ulong.MaxValue }

        private readonly struct Cell
        {
            public Cell(short row, short column) => (Row, Column) = (row, column);

            public short Row { get; }

            public short Column { get; }
        }

        private struct Mixed
        {
            public long Id;
            public Place At;
            public Cell Cell;
            public uint Rest;
        }

        private struct Twin : IEquatable<Twin>
        {
            public int Number;

            public bool Equals(Twin other) => throw new InvalidOperationException();

            public override bool Equals(object? other) => throw new InvalidOperationException();

            public override int GetHashCode() => throw new InvalidOperationException();
        }

        private sealed record Coin;

        /// <summary>As an input, an argument, an <c>out</c> parameter, a list's element, an event's value and a variable.</summary>
        private static void Crosses<T>(string type, string first, params T[] values)
        {
            foreach (var value in values)
            {
                var (host, seen) = (new Host<Npc>(), new List<T>());
                host.Input("given", _ => value);
                host.List("all", _ => new[] { value });
                host.Event<T>("told(it)");
                host.Action("copy(from, to)", (Npc _, T from, Out<T> to) =>
                {
                    seen.Add(to.Value = from);
                });
                var agent = Spawn(host, $"var a: {type} = {first}; var b: {type} = {first}; tree main {{ copy(given, a); for it in all {{ copy(it, a) }}; on told(it) {{ copy(it, a) }}; copy(b, a) }}");
                agent.Send("told", value);
                agent.Set("b", value);
                Equal(agent.Tick(Tenth), Status.Success);
                seen.Add(agent.Get<T>("a"));
                Equal(seen.Count, 5);
                seen.ForEach(it => Equal(it, value));
            }
        }

        public static void Every_type_crosses_in_every_way()
        {
            Crosses("bool", "false", true, false);
            Crosses<sbyte>("int", "0", sbyte.MinValue, sbyte.MaxValue);
            Crosses<byte>("int", "0", byte.MaxValue);
            Crosses<short>("int", "0", short.MinValue);
            Crosses<ushort>("int", "0", ushort.MaxValue);
            Crosses("int", "0", int.MinValue, -1);
            Crosses("int", "0", uint.MaxValue);
            Crosses("int", "0", long.MinValue, long.MaxValue);
            Crosses("int", "0", (ulong)long.MaxValue);
            Crosses("float", "0", 0.7f, float.NegativeInfinity);
            Crosses("float", "0", 0.1, double.Epsilon);
            Crosses("duration", "0s", TimeSpan.FromTicks(1), TimeSpan.FromDays(-3), TimeSpan.MaxValue);
            Crosses("string", "\"\"", "", "Saint-Étienne 🐺", "a\0b", new string('x', 2_000_000));
            Crosses("Mood", "npc_idle", Mood.Low, Mood.High);
            Crosses("Wide", "least", Wide.Most);
            Crosses("Place", "none", new Place(0, 0), new Place(1.5f, -2));
            Crosses("Mixed", "none", new Mixed { Id = -1, At = new(1, 2), Cell = new(3, 4), Rest = 5 });
            Crosses<Place?>("Place", "none", new Place(0, 0), null);
            Crosses<Cell?>("Cell", "none", new Cell(1, -2), null);
            Crosses("Route", "none", new Route("a"));
        }

        public static void Null_is_no_value_and_an_argument_that_is_left_out()
        {
            var host = NewHost();
            host.Input("range", npc => npc.Count > 0 ? npc.Count : (int?)null);
            host.Input("name", _ => (string?)null);
            host.Input("mood", npc => npc.Count > 0 ? Mood.Low : (Mood?)null);
            host.Action("hum(pitch, time, words, route)", (Npc npc, double? pitch, TimeSpan? time, Optional<string> words, Optional<Route> route) =>
                npc.Said.Add($"{pitch}|{time?.Seconds}|{words.Value}|{route.Value == null}"));
            var agent = Spawn(host, "tree main { hum(route: none); hum(0, 2s, \"la\", none); not name == \"\"; range == 2; mood == low }");
            Equal(agent.Tick(Tenth), Status.Failure);
            Equal(agent.Context.Heard(), "|||True, 0|2|la|True");
            agent.Context.Count = 2;
            agent = Spawn(host, "tree main { range == 2; mood == low }");
            Equal(agent.Tick(Tenth), Status.Failure);
            agent.Context.Count = 2;
            Equal(agent.Tick(Tenth), Status.Success);
        }

        public static void A_leaf_is_not_called_with_what_it_has_no_place_for()
        {
            var host = NewHost();
            host.Action("small(n)", (Npc npc, byte n) => npc.Said.Add("small"));
            host.Action("go(to)", (Npc npc, Place to) => npc.Said.Add("go"));
            host.Action("take(route)", (Npc npc, Route route) => npc.Said.Add("take"));
            var agent = Spawn(host, "var n = 300; var p: Place = none; var r: Route = none; tree main { selector { small(n); go(p); take(r) } }");
            Equal((agent.Tick(Tenth), agent.Context.Heard()), (Status.Failure, ""));
            Throws<InvalidOperationException>("ask for a `Place?`", () => agent.Get<Place>("p"));
            Throws<BtException>("does not fit", () => agent.Get<byte>("n"));
            Throws<BtException>("does not fit", () => agent.Set("n", ulong.MaxValue));
            Throws<BtException>("does not match", () => agent.Set("n", 1.5));
            Throws<BtException>("no top-level `var`", () => agent.Get<int>("m"));
            Throws<ArgumentException>("zero character", () => agent.Get<int>("n\0m"));
            Equal((agent.Get<Route?>("r"), agent.Get<int>("n")), (null, 300));
        }

        public static void Objects_are_equal_only_if_they_are_one_and_structs_by_their_bytes()
        {
            var (host, coin) = (NewHost(), new Coin());
            host.Input("same", _ => coin);
            host.Input("alike", _ => new Coin());
            host.Input("twin", _ => new Twin { Number = 1 });
            Equal(Spawn(host, "tree main { same == same; same != alike; twin == twin }").Tick(Tenth), Status.Success);
        }

        public static void A_value_that_is_no_member_is_an_exception()
        {
            var host = NewHost();
            host.Input("gait", _ => (Gait)7);
            Throws<ArgumentException>("7 is no member of `Gait`", () => Spawn(host, "tree main { gait == run }").Tick(Tenth));
        }

        public static void A_type_that_trees_cannot_have_is_refused_with_the_reason()
        {
            static void Refused<T>(string words)
            {
                var host = new Host<Npc>();
                host.Input("it", _ => default(T));
                Throws<Exception>(words, () => host.Declarations());
            }
            Refused<char>("nothing like `Char`");
            Refused<decimal>("nothing like `Decimal`");
            Refused<(long, byte)>("padding");
            Refused<(long, byte)?>("padding");
            Refused<(int, string)>("`item2` is no plain number");
            Refused<(IntPtr, IntPtr)>("no plain number");
            Refused<(long, long, long, long, long)>("at most 32");
        }

        public static void A_type_can_be_named_until_it_is_used_and_shown_in_traces()
        {
            var host = NewHost();
            host.Input("path", _ => new List<Place> { default, default });
            host.Input("door", _ => (7, 8));
            Types.Name<List<Place>>("Path");
            Types.Name<(int, int)>("Door");
            Types.Show<List<Place>>(path => $"{path.Count} stops");
            Types.Show<(int, int)>(door => $"door {door.Item1}");
            var agent = Spawn(host, "var p: Path = none; var d: Door = none; tree main { p = path; d = door }");
            Throws<InvalidOperationException>("in use already", () => Types.Name<List<Place>>("Way"));
            InFolder(folder =>
            {
                agent.StartTrace($"{folder}/a.trace");
                agent.Tick(Tenth);
                agent.FinishTrace();
                var trace = File.ReadAllText($"{folder}/a.trace");
                Equal((trace.Contains("2 stops"), trace.Contains("door 7")), (true, true));
                Equal(Throws<BtException>("a.trace", () => agent.StartTrace($"{folder}/no/a.trace")).Kind, ErrorKind.System);
            });
        }

        public static void Steps_are_spans_or_seconds()
        {
            var agent = Spawn(NewHost(), "tree main { wait 1s }");
            for (var frame = 0; frame < 50; frame++) Equal(agent.Tick(0.02f), Status.Running);
            Equal((agent.Now, agent.AsleepUntil), (TimeSpan.FromSeconds(1), (TimeSpan?)TimeSpan.FromMilliseconds(1020)));
            Equal(agent.Tick(0.02), Status.Success);
            Equal((agent.IsRunning, agent.AsleepUntil), (false, null));
            Throws<ArgumentOutOfRangeException>("time step", () => agent.Tick(double.NaN));
            Throws<BtException>("negative", () => agent.Tick(-Tenth));
        }
    }
}
