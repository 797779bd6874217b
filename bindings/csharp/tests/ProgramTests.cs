using System;
using System.IO;
using System.Linq;
using static Btlang.Tests.Support;

namespace Btlang.Tests
{
    internal static class ProgramTests
    {
        public const string Fan = @"scale Heat 0 .. 40 { cold, hot }
            enum Gait { walk, run }
            rules fan(heat: Heat) -> float { if heat is cold then 0; if heat is hot then 100 }
            rules pace(heat: Heat, is_late: bool) -> Gait { if heat is cold and is_late is true then run; if heat is cold and is_late is false then walk; if heat is hot then walk }";

        private sealed class Purse { }

        public static void Mistakes_have_codes_and_places()
        {
            var error = Throws<BtException>("did you mean `walk`?", () => BtProgram.Parse("action walk\ntree main { wakl }"));
            var mistake = error.Diagnostics.Single(it => it.IsError);
            Equal((error.Kind, mistake.Code, mistake.Location.Start, mistake.Location.End), (ErrorKind.Mistakes, "unknown-name", (2, 13), (2, 17)));
            Equal(mistake.Help, "did you mean `walk`?");
            Equal(BtProgram.Parse("tree main { wait; fail }").Warnings.Single().IsError, false);
            Throws<BtException>("walk", () => NewHost().Link(BtProgram.Parse("action walk; tree main { walk }")));
            Throws<ArgumentException>("zero character", () => BtProgram.Parse("tree main { wait }\0 }"));

            Equal(BtProgram.Parse("test \"right\" { expect true }").RunTests(), 1);
            Throws<BtException>("wrong", () => BtProgram.Parse("test \"wrong\" { expect false }").RunTests());
        }

        public static void Settings_take_values_in_any_culture()
        {
            const string Text = @"setting a = 1.0; setting b = 1.0; setting c = 1; setting d = 1s; setting e = false; setting f = """"; setting g = 1.0
                tree main { a == 0.7; b == 0.00000001; c == -3; d == 1500ms; e; f == ""Ely""; g == 1000000000000000000000.0 }";
            using var loader = new Loader().Set("a", 0.7f).Set("b", 1e-8).Set("c", -3).Set("d", 15 * Tenth).Set("e", true).Set("f", "\"Ely\"").Set("g", 1e21);
            Equal(Spawn(NewHost().Link(loader.Parse(Text))).Tick(Tenth), Status.Success);
        }

        public static void A_reader_serves_files_and_its_exception_is_a_diagnostic()
        {
            using var loader = new Loader().Reader(path => path switch
            {
                "ai/a.bt" => System.Text.Encoding.Unicode.GetBytes("\uFEFFimport rest\r\ntree main { rest }"),
                "rest.bt" => System.Text.Encoding.UTF8.GetBytes("tree rest { wait }"),
                "ai/rest.bt" => throw new FileNotFoundException(),
                "locked.bt" => throw new IOException("it is locked"),
                _ => null,
            });
            Collect();
            var agent = Spawn(NewHost().Link(loader.Load("ai/a.bt")));
            agent.Tick(Tenth);
            Equal(agent.RunningPaths().Single()[^1].Location.ToString(), "rest.bt:1:13");
            Throws<BtException>("it is locked", () => loader.Load("locked.bt"));
            Equal(Throws<BtException>("no such file", () => loader.Load("gone.bt")).Files.Single(), "gone.bt");
        }

        public static void A_watcher_tells_of_a_save() => InFolder(folder =>
        {
            File.WriteAllText($"{folder}/a.bt", "tree main { wait }");
            using var watcher = new Watcher();
            watcher.Watch(BtProgram.Load($"{folder}/a.bt").Files);
            Equal(watcher.TakeChange(), false);
            File.WriteAllText($"{folder}/a.bt", "tree main { fail }");
            Equal(System.Threading.SpinWait.SpinUntil(watcher.TakeChange, 60_000), true);
        });

        public static void A_restore_leaves_dropped_actions_and_cleanups_to_the_host()
        {
            var host = NewHost();
            host.Action("hold", (Npc _, Run<short> seat) =>
            {
                seat.State = 12;
                return Status.Running;
            });
            var agent = Spawn(host, "tree main { do { hold } finally { say(\"bye\") } }");
            agent.Tick(Tenth);
            var (_, report) = Link(host, "tree main { wait }").Restore(new(), agent.Save());
            Collect();
            var cleanup = report.CleanupActions.Single();
            Equal((report.DroppedActions.Single().State<short>(), cleanup.ToString()), ((short)12, "say(\"bye\")"));
            Equal((cleanup.TryGetArgument(0, out string words), words, cleanup.TryGetArgument(0, out int _)), (true, "bye", false));
            Equal(Throws<BtException>("", () => agent.Behavior.Restore(new(), new byte[] { 1, 2 })).Kind, ErrorKind.BadSave);
        }

        public static void An_object_that_cannot_be_saved_is_reported_or_its_exception_thrown()
        {
            var host = NewHost();
            host.Input("purse", _ => new Purse());
            var agent = Spawn(host, "var mine: Purse = none; tree main { mine = purse }");
            agent.Tick(Tenth);
            Equal(agent.Behavior.Restore(new(), agent.Save()).Report.DroppedVariables.Single(), "mine");
            Types.Save<Purse>(_ => throw new TimeoutException("in saving"), _ => null);
            Throws<TimeoutException>("in saving", () => agent.Save());
            Types.Save<Purse>(_ => Array.Empty<byte>(), _ => throw new TimeoutException("in restoring"));
            Throws<TimeoutException>("in restoring", () => agent.Behavior.Restore(new(), agent.Save()));
        }

        public static void An_agent_has_moved_even_if_a_hook_throws_in_a_reload()
        {
            var host = NewHost();
            host.Action("wobble", _ => Status.Running).OnHalt(_ => throw new TimeoutException("falls"));
            var (agent, edited) = (Spawn(host, "tree main { wobble }"), Link(host, "tree main { succeed }"));
            agent.Tick(Tenth);
            Throws<TimeoutException>("falls", () => agent.Reload(edited));
            Equal((agent.Behavior, agent.Tick(Tenth)), (edited, Status.Success));
        }

        public static void Tables_take_a_row_or_columns()
        {
            using var program = BtProgram.Parse(Fan);
            using var fan = program.Table<double, float>("fan");
            var (heats, speeds) = (Enumerable.Range(0, 161).Select(it => it / 4.0).ToArray(), new float[161]);
            fan.Evaluate(heats, speeds);
            Equal((speeds.SequenceEqual(heats.Select(it => fan.Evaluate(it))), speeds[40], fan.Evaluate(double.NaN)), (true, 25f, float.NaN));
            Throws<ArgumentException>("161 rows, and the results have 0", () => fan.Evaluate(heats, Array.Empty<float>()));

            var paces = new Gait?[3];
            program.Table<float, bool, Gait?>("pace").Evaluate(new[] { 0, float.NaN, 40 }, new[] { true, false, true }, paces);
            Equal((paces[0], paces[1], paces[2]), (Gait.Run, null, Gait.Walk));
            Throws<ArgumentException>("ask for a `Gait?`", () => program.Table<float, bool, Gait>("pace"));
            Throws<BtException>("fan", () => program.Table<string, float>("fan"));
        }
    }
}
