using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using System.Threading;
using Groundwork.Native;
using static Program;

/// <summary>A plane that rises a quarter along x, with something to do before each batch.</summary>
internal sealed class Ramp : IRayCaster, IShapeSource
{
    public Action Before { get; set; }

    public static GwHit Hit(GwRay ray) => new() { Kind = GwHitKind.Ground, Y = ray.X / 4, Normal = new GwVec3 { X = -1, Y = 4 } };

    public static Ground Warm(Ramp ramp, double reach)
    {
        var ground = new Ground(new GroundSettings(), ramp);
        ground.Prefetch(new GwArea { MinX = -reach, MinZ = -reach, MaxX = reach, MaxZ = reach });
        while (ground.Stats().Queued > 0)
        {
            ground.Tick(ramp);
        }
        return ground;
    }

    public void List(GwArea area, List<GwBody> bodies)
    {
        Before?.Invoke();
        bodies.Add(default);
    }

    public void Read(ulong body, GwArea area, List<GwShape> shapes) => shapes.Add(new GwShape
    {
        Kind = GwShapeKind.Plane,
        AxisX = new GwVec3 { X = 4, Y = 1 },
        AxisY = new GwVec3 { Y = 1 },
        AxisZ = new GwVec3 { Z = 1 },
    });

    public void Cast(Span<GwRay> rays, Span<GwHit> hits)
    {
        Before?.Invoke();
        for (int i = 0; i < rays.Length; i++)
        {
            hits[i] = Hit(rays[i]);
        }
    }
}

internal static class NativeTests
{
    public static void StructsHaveTheLibrarysSizesAndOffsets()
    {
        var lines = Regex.Matches(File.ReadAllText("tests/layout.h"), @"^(?:SIZE|OFFSET)\((\w+), (?:(\w+), )?(\d+)\);", RegexOptions.Multiline);
        Check(lines.Count > 100);
        foreach (Match line in lines)
        {
            Type type = typeof(Ground).Assembly.GetType("Groundwork.Native." + line.Groups[1], true);
            string field = string.Concat(line.Groups[2].Value.Split('_', StringSplitOptions.RemoveEmptyEntries).Select(word => char.ToUpperInvariant(word[0]) + word[1..]));
            int found = field.Length == 0 ? Marshal.SizeOf(type) : (int)Marshal.OffsetOf(type, field);
            Check($"{found}" == line.Groups[3].Value, line.Value);
        }
    }

    public static void CallbacksSurviveCollections()
    {
        using Ground ground = Ramp.Warm(new Ramp { Before = Collect }, 20);
        ground.SpawnHook = spawn =>
        {
            Collect();
            spawn.Yaw = ground.GroundY(400, 0).Y;
            return spawn;
        };
        Check(Near(ground.GroundY(6, 3).Y, 1.5) && ground.Stats().Cached == 1 && Near(ground.DefaultSpawn().Yaw, 100));
    }

    public static void ACallbacksExceptionComesOutOfTheCallAndNothingIsLost()
    {
        var ramp = new Ramp();
        using Ground ground = Ramp.Warm(ramp, 1);
        var thrown = new FormatException();
        ramp.Before = () => throw thrown;
        Check(Throws<FormatException>(() => ground.GroundY(99, 99)) == thrown && Throws<FormatException>(() => ground.Tick(ramp)) == thrown);
        ramp.Before = ground.Dispose;
        Check(Throws<GroundworkException>(() => ground.Tick(ramp)).Status == GwStatus.ErrorBusy);
        ramp.Before = null;
        while (ground.Stats().Queued > 0)
        {
            ground.Tick(ramp);
        }
        Check(ground.Stats().Tiles == 5);
    }

    public static void StatusesAreExceptions()
    {
        var refused = Throws<GroundworkException>(() => new Ground(new GroundSettings { CellSize = 99 }, null).Dispose());
        Check(refused.Status == GwStatus.ErrorInvalidArgument && refused.Message == "cell_size is 99, but must be from 0.1 to 16");
        var ground = new Ground(new GroundSettings { Ignore = new[] { "töit", null } }, null);
        Check(ground.Ignores("töit 3") && !ground.Ignores("toit") && !ground.Ignores(null));
        ground.Dispose();
        ground.Dispose();
        Check(Throws<GroundworkException>(() => ground.GroundY(0, 0)).Status == GwStatus.ErrorInvalidHandle);
    }

    public static void AServiceThatNobodyDisposedIsDestroyed()
    {
        ulong id = 0;
        // On its own thread, so that no stack keeps a stale reference.
        var thread = new Thread(() => id = IdOfAbandoned());
        thread.Start();
        thread.Join();
        Collect();
        Check(id != 0 && gw_ground_destroy(id) == GwStatus.ErrorInvalidHandle);
    }

    public static void TicketsFillTilesAndAWorkerNeverCasts()
    {
        using var ground = new Ground(new GroundSettings { Sampling = true }, new Ramp { Before = () => throw new InvalidOperationException() });
        GwAnswer first = default;
        var worker = new Thread(() =>
        {
            first = ground.GroundY(6, 3).Answer;
            ground.Tick();
        });
        worker.Start();
        worker.Join();
        var rays = new GwRay[1024];
        Check(rays.Take(ground.TakeRays(rays)).Reverse().All(ray => ground.SubmitRay(ray.Ticket, Ramp.Hit(ray))));
        Check(first == GwAnswer.Unknown && Near(ground.GroundY(8, 3).Y, 2) && !ground.SubmitRay(rays[0].Ticket, default));
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static ulong IdOfAbandoned()
    {
        const System.Reflection.BindingFlags Hidden = System.Reflection.BindingFlags.Instance | System.Reflection.BindingFlags.NonPublic;
        object handle = typeof(Ground).GetField("handle", Hidden).GetValue(new Ground(new GroundSettings(), null));
        return (ulong)handle.GetType().GetProperty("Id").GetValue(handle);
    }

    [DllImport("groundwork")]
    private static extern GwStatus gw_ground_destroy(ulong ground);
}
