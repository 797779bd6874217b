using System;
using System.Collections.Generic;
using System.IO;

namespace Btlang.Tests
{
    internal enum Gait { Walk, Run }

    internal struct Place
    {
        public float X, Y;

        public Place(float x, float y) => (X, Y) = (x, y);
    }

    internal sealed class Route
    {
        public Route(string name) => Name = name;

        public string Name { get; }
    }

    internal sealed class Npc
    {
        public readonly List<string> Said = new();
        public float Health = 1;
        public int Count;
        public Agent<Npc>? Mind;

        /// <summary>What it has said since the last call.</summary>
        public string Heard()
        {
            var all = string.Join(", ", Said);
            Said.Clear();
            return all;
        }
    }

    internal static class Support
    {
        public static readonly TimeSpan Tenth = TimeSpan.FromMilliseconds(100);

        /// <summary>One with <c>say(text)</c>, and <c>work</c>, which runs until it is halted.</summary>
        public static Host<Npc> NewHost()
        {
            var host = new Host<Npc>();
            host.Action("say(text)", (Npc npc, string text) => npc.Said.Add(text));
            host.Action("work", (Npc npc) => Status.Running).OnHalt(npc => npc.Said.Add("halts"));
            return host;
        }

        public static Behavior<Npc> Link(Host<Npc> host, string text) => host.Link(BtProgram.Parse(host.Declarations() + text));

        public static Agent<Npc> Spawn(Host<Npc> host, string text) => Spawn(Link(host, text));

        public static Agent<Npc> Spawn(Behavior<Npc> behavior)
        {
            var npc = new Npc();
            return npc.Mind = behavior.Spawn(npc, 0);
        }

        public static void Equal<T>(T actual, T expected)
        {
            if (!EqualityComparer<T>.Default.Equals(actual, expected)) throw new InvalidOperationException($"It is\n{actual}\nand should be\n{expected}");
        }

        public static T Throws<T>(string words, Action work) where T : Exception
        {
            try
            {
                work();
            }
            catch (T exception) when (exception.Message.Contains(words))
            {
                return exception;
            }
            throw new InvalidOperationException($"No {typeof(T).Name} has said: {words}");
        }

        /// <summary>Whether what <paramref name="make"/> gives is then collected. It runs on a thread of its own, since Mono takes anything on a stack for a reference.</summary>
        public static bool IsCollected(Func<object> make)
        {
            WeakReference? weak = null;
            var thread = new System.Threading.Thread(() => weak = new(make(), trackResurrection: true));
            thread.Start();
            thread.Join();
            Collect();
            return !weak!.IsAlive;
        }

        public static void Collect()
        {
            for (var round = 0; round < 4; round++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }

        public static void InFolder(Action<string> work)
        {
            var folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), "bt-é-" + Guid.NewGuid()));
            try
            {
                work(folder.FullName);
            }
            finally
            {
                folder.Delete(recursive: true);
            }
        }
    }
}
