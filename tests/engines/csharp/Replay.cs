// Plays calls.txt through the exported rule and tracker, in a culture that writes 4.5 as 4,5.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using CharacterModules;

static class Replay
{
    static readonly CultureInfo Plain = CultureInfo.InvariantCulture;
    static FallTracker tracker;
    static double health, maxHealth, multiplier;

    static void Main()
    {
        Thread.CurrentThread.CurrentCulture = new CultureInfo("de-DE");
        foreach (string line in File.ReadAllLines("calls.txt"))
        {
            try { Play(line.Split('\t').Concat(Enumerable.Repeat("", 8)).ToArray()); }
            catch (FormatException error) { Console.WriteLine("= " + error.Message); }
            catch (ArgumentException error) { Console.WriteLine("= " + error.Message); }
        }
    }

    static void Play(string[] words)
    {
        Func<int, double> n = index => words[index] == "" ? 0 : double.Parse(words[index], Plain);
        switch (words[0])
        {
            case "config":
                tracker = new FallTracker(FallRule.FromJson(File.ReadAllText(words[1]), words[2]));
                health = n(3);
                maxHealth = n(4);
                multiplier = n(5);
                break;
            case "land": Print(tracker.rule.Land(n(1), n(2), (FallSurface)n(3), words[4].Split('|'))); break;
            case "update":
                double? floorY = words[6] == "" ? (double?)null : n(6);
                string[] names = words[5].Split('|');
                Print(tracker.Update(n(1), n(2), n(3) != 0, (FallSurface)n(4), names, floorY, n(7), n(8) != 0));
                break;
            case "so far": Print(tracker.FallSoFar()); break;
            case "reset": tracker.Reset(n(1)); break;
            case "shift": tracker.ShiftOrigin(n(1)); break;
            case "save and load":
                SavedFall saved = SavedGame.Reload(tracker.SaveFall());
                tracker = new FallTracker(tracker.rule);
                tracker.RestoreFall(saved);
                break;
            case "set": tracker.SetModifier(words[1], n(2) != 0); break;
            case "next": tracker.ModifyNextLanding(words[1]); break;
            case "forgive": tracker.ForgiveNextLanding(); break;
            case "glide": tracker.gliding = n(1) != 0; break;
        }
    }

    static void Print(Landing? result)
    {
        Landing it = result.GetValueOrDefault();
        Console.WriteLine(result == null ? "= " : string.Format(Plain, "= {0:R} {1:R} {2:R} {3} {4} {5:R}",
            it.fallHeight, it.landingSpeed, it.share, it.lethal ? 1 : 0, (int)it.surface,
            tracker.rule.HealthAfter(it, health, maxHealth, multiplier)));
    }
}
