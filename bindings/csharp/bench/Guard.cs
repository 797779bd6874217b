// The guard's work for `cargo bench --bench peers`, as its guard.cpp does it. It is given the tree, and `alone` or `batch`.

using Btlang;

const int AgentCount = 10_000, StirsOneIn = 16, FirstFrames = 800, FramesAtOnce = 10;

var (host, isBatch, step) = (new Host<Npc>(), args[1] == "batch", TimeSpan.FromMilliseconds(16));
if (isBatch)
{
    foreach (var (name, slot) in new[] { ("health", 0), ("noise", 2), ("fatigue", 3) })
    {
        host.BatchInput(name, (ReadOnlySpan<Npc> npcs, Span<float> values) =>
        {
            for (var it = 0; it < npcs.Length; it++) values[it] = npcs[it].Values[slot];
        });
    }
    host.BatchInput("sees_enemy", (ReadOnlySpan<Npc> npcs, Span<bool> values) =>
    {
        for (var it = 0; it < npcs.Length; it++) values[it] = npcs[it].Values[1] > 0.875f;
    });
    Batch<Npc, ushort, ushort, Status> work = (npcs, ids, ticks, answers) =>
    {
        for (var it = 0; it < npcs.Length; it++) answers[it] = npcs[it].Work(ids[it], ticks[it]);
    };
    host.BatchAction("work", work);
    host.BatchAction("haltable_work", work).OnHalt(npc => npc.Halt());
}
else
{
    host.Input("health", npc => npc.Values[0]);
    host.Input("sees_enemy", npc => npc.Values[1] > 0.875f);
    host.Input("noise", npc => npc.Values[2]);
    host.Input("fatigue", npc => npc.Values[3]);
    var work = (Npc npc, ushort id, ushort ticks) => npc.Work(id, ticks);
    host.Action("work", work);
    host.Action("haltable_work", work).OnHalt(npc => npc.Halt());
}

var behavior = host.Link(BtProgram.Parse(host.Declarations() + args[0]));
var agents = Enumerable.Range(0, AgentCount).Select(index => behavior.Spawn(new((uint)index), index)).ToArray();
using var crowd = new Crowd<Npc>(behavior);
if (isBatch) Array.ForEach(agents, crowd.Add);

var frame = 0;
Play(FirstFrames);
Console.WriteLine(agents.Aggregate(0UL, (checksum, agent) => checksum * 1_000_003 + agent.Context.Sum));
while (Console.ReadLine() != null)
{
    Play(FramesAtOnce);
    Console.WriteLine(FramesAtOnce * AgentCount);
}

void Play(int frames)
{
    for (var end = frame + frames; frame < end; frame++)
    {
        for (var index = frame % StirsOneIn; index < AgentCount; index += StirsOneIn) agents[index].Context.Stir();
        if (isBatch) crowd.Tick(step);
        else foreach (var agent in agents) agent.Tick(step);
    }
}

internal sealed class Npc
{
    public readonly float[] Values = new float[9];
    public uint Sum;
    private uint rng;
    private ushort current, left;

    public Npc(uint index)
    {
        (rng, Sum) = ((index + 1) * 2_654_435_761 | 1, index);
        for (var slot = 0; slot < 8; slot++) Values[slot] = Unit(Xorshift());
    }

    public void Stir()
    {
        var random = Xorshift();
        Values[Math.Min(random & 31, 8)] = Unit(random);
    }

    public Status Work(ushort id, ushort ticks)
    {
        Sum = Sum * 31 + id;
        left = (ushort)((current == id ? left : ticks) - 1);
        current = left == 0 ? (ushort)0 : id;
        return left == 0 ? Status.Success : Status.Running;
    }

    public void Halt() => (Sum, current) = (Sum * 31, 0);

    private static float Unit(uint random) => (float)(random >> 8) / (1 << 24);

    private uint Xorshift()
    {
        rng ^= rng << 13;
        rng ^= rng >> 17;
        return rng ^= rng << 5;
    }
}
