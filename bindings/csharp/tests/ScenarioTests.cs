using System;
using System.IO;
using System.Linq;
using System.Text;
using static System.Globalization.CultureInfo;
using static Btlang.Tests.Support;

namespace Btlang.Tests
{
    /// <summary>Plays the script that every binding plays.</summary>
    internal static class ScenarioTests
    {
        private const string Folder = "tests/scenario";

        private static Status Until(bool hasEnded) => hasEnded ? Status.Success : Status.Running;

        private static void Log(Npc guard, FormattableString line) => guard.Said.Add(FormattableString.Invariant(line));

        private static string Lower(object name) => name.ToString()!.ToLowerInvariant();

        private static Host<Npc> GuardHost()
        {
            Types.Save<Route>(route => Encoding.UTF8.GetBytes(route.Name), bytes => new(Encoding.UTF8.GetString(bytes)));
            var covers = new Place[] { new(9, 1), new(-2, 1.5f), new(4, 4) };
            var host = new Host<Npc>();
            host.Input("health", guard => guard.Health).Doc("From 0 to 1.");
            host.Input("patience", _ => TimeSpan.FromMilliseconds(1500));
            host.Input("password", _ => "a word that is too long to be held in place");
            host.Input("distance(to)", (Npc _, Place to) => Math.Sqrt((float)(to.X * to.X + to.Y * to.Y)));
            host.Input("route_to(town)", (Npc _, string town) => new Route($"road to {town}"));
            host.List("covers", _ => covers);
            host.Action("say(text, times)", (Npc guard, string text, byte? times) => Log(guard, $"say {text} x{times ?? 1}"));
            host.Action("walk_to(place, gait)", (Npc guard, Run<uint> steps, Place to, Gait gait) =>
            {
                Log(guard, $"{Lower(gait)} to {to.X:F1} {to.Y:F1}, step {++steps.State}");
                return Until(steps.State == 3);
            }).OnHalt((Npc guard, Run<uint> steps) => Log(guard, $"halt walk_to after {steps.State}"));
            host.Action("follow(route, stops)", (Npc guard, Run run, Route route, Out<long> stops) =>
            {
                stops.Value += 1;
                Log(guard, $"{(run.IsStarting ? "take" : "follow")} {route.Name}");
                return Status.Running;
            }).OnHalt((Npc _, Out<long> stops) => stops.Value += 100);
            host.Action("brake(time)", (Npc guard, Run<long> spent, TimeSpan time) =>
            {
                Log(guard, $"brake {spent.State += 100} of {time.TotalMilliseconds}");
                return Until(spent.State >= time.TotalMilliseconds);
            });
            host.Event<Place, float>("heard(at, loudness) keep 2");
            return host;
        }

        public static void The_scenario_is_as_in_Rust()
        {
            var (host, guard, script) = (GuardHost(), new Npc(), File.ReadAllLines($"{Folder}/script.txt"));
            using var loader = new Loader().Folder(Folder).Module("game", host.Declarations()).Set("bravery", 0.75).Renamed("before.bt", "after.bt");
            var agent = host.Link(loader.Load("before.bt")).Spawn(guard, 7);
            foreach (var line in script.Where(it => it.StartsWith('>')))
            {
                guard.Said.Add(line);
                var words = line.Split(' ');
                float Number(int index) => float.Parse(words[index], InvariantCulture);
                switch (words[1])
                {
                    case "declarations": guard.Said.Add(host.Declarations().TrimEnd('\n')); break;
                    case "health": guard.Health = Number(2); break;
                    case "town": agent.Set("town", words[2]); break;
                    case "gait": agent.Set("gait", words[2] == "run" ? Gait.Run : Gait.Walk); break;
                    case "variables":
                        // Mono's formats stop at 15 digits.
                        var pace = decimal.Parse(agent.Get<double>("pace").ToString("G17", InvariantCulture), InvariantCulture);
                        Log(guard, $"{Lower(agent.Get<Gait>("gait"))} {pace:F15} {agent.Get<long>("stops")} {agent.Get<string>("town")} {agent.Get<Route>("route").Name}");
                        break;
                    case "heard":
                        guard.Said.Add(agent.Send("heard", new Place(Number(2), Number(3)), Number(4)) == Sent.Queued ? "queued" : "dropped the oldest");
                        break;
                    case "tick":
                        for (var tick = 0; tick < Number(2); tick++) Log(guard, $"{Lower(agent.Tick(Tenth))} at {agent.Now.TotalMilliseconds}");
                        break;
                    case "stop":
                        while (agent.Stop(Tenth) == Status.Running) { }
                        break;
                    case "reload":
                        var report = agent.Reload(host.Link(loader.Load(words[2])));
                        Log(guard, $"restarted {report.Restarted}, dropped {string.Join(" ", report.DroppedVariables)}");
                        break;
                    case "save":
                        var fromRust = File.ReadAllBytes($"{Folder}/guard.agent");
                        Equal(Convert.ToBase64String(agent.Save()), Convert.ToBase64String(fromRust));
                        (agent, report) = agent.Behavior.Restore(guard, fromRust);
                        Log(guard, $"restarted {report.Restarted}");
                        break;
                    default: throw new InvalidOperationException($"`{words[1]}` is no command");
                }
            }
            Equal(string.Join("\n", guard.Said), string.Join("\n", script));
        }
    }
}
